//! A replica for operators' lists and exports. The gateways' heartbeat, as it has it, shows how far behind it is.

use std::time::Duration;

use seckill_platform::{
    clock::{millis, now_ms},
    database::{Connection, Database, sql},
};

use crate::error::Result;

const MAX_LAG: Duration = Duration::from_secs(3);
const PATIENCE: Duration = Duration::from_secs(1);

/// Leaves the caller time for the primary's answer.
pub const QUERY_PATIENCE: Duration = Duration::from_secs(20);

/// `None` if the replica is away or behind.
pub async fn recent_snapshot(replica: &Database) -> Option<Connection> {
    let open = async {
        let mut snapshot = replica.snapshot().await?;
        let beat_at_ms: i64 =
            snapshot.fetch_one(sql("SELECT beat_at_ms FROM uptime")).await?.get("beat_at_ms")?;
        Result::Ok((now_ms() - beat_at_ms <= millis(MAX_LAG)).then_some(snapshot))
    };
    tokio::time::timeout(PATIENCE, open).await.ok()?.ok()?
}
