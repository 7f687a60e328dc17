use std::collections::HashMap;

use redis::{AsyncConnectionConfig, Client, InfoDict, cmd};
use seckill_gateway::redis_link::RedisServer;

use super::{
    clocks::compare_clock,
    report::{PATIENCE, Report},
};

pub async fn examine(report: &mut Report, mut server: RedisServer) -> anyhow::Result<()> {
    let primaries = server.primaries().await?;
    let is_cluster = primaries.len() > 1;
    for client in primaries {
        if is_cluster {
            report.require("shard", client.get_connection_info().addr(), true, "");
        }
        examine_primary(report, client).await?;
    }
    Ok(())
}

async fn examine_primary(report: &mut Report, client: Client) -> anyhow::Result<()> {
    let config = AsyncConnectionConfig::new()
        .set_connection_timeout(Some(PATIENCE / 4))
        .set_response_timeout(Some(PATIENCE / 4));
    let redis = &mut client.get_multiplexed_async_connection_with_config(&config).await?;
    let info: InfoDict = cmd("INFO").query_async(redis).await?;
    let field = |name| info.get::<String>(name).unwrap_or_else(|| "unknown".into());

    let role = field("role");
    report.require("role", &role, role == "master", "point SECKILL_REDIS_URL at the primary");
    let policy = field("maxmemory_policy");
    report.require("eviction", &policy, policy == "noeviction", "set maxmemory-policy noeviction");
    let has_aof = field("aof_enabled") == "1";
    report.require(
        "append-only file",
        if has_aof { "on" } else { "off" },
        has_aof,
        "set appendonly yes",
    );

    // Managed services often refuse CONFIG.
    let config = cmd("CONFIG").arg("GET").arg("appendfsync").query_async(redis).await;
    match config.ok().and_then(|mut found: HashMap<String, String>| found.remove("appendfsync")) {
        Some(sync) => {
            report.require("appendfsync", &sync, sync == "always", "set appendfsync always")
        }
        None => report.advise("appendfsync", "unknown", false, "make sure that it is `always`"),
    }

    if let (Some(used), Some(most @ 1..)) =
        (info.get::<u64>("used_memory"), info.get::<u64>("maxmemory"))
    {
        let found = format!("{} of {} MiB used", used >> 20, most >> 20);
        report.advise(
            "memory",
            found,
            used < most / 5 * 4,
            "raise maxmemory: a full Redis sells nothing",
        );
    }
    let time = async {
        let (secs, micros): (i64, i64) = cmd("TIME").query_async(redis).await?;
        Ok(secs * 1000 + micros / 1000)
    };
    compare_clock(report, time).await
}
