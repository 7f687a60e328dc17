use seckill_migrations::VERSION;
use seckill_platform::database::{Database, sql};
use url::Url;

use super::{compare_clock, report::Report};

const SETTINGS: &str = "SELECT
    CAST(@@GLOBAL.innodb_flush_log_at_trx_commit AS SIGNED) AS flush_log,
    CAST(@@GLOBAL.log_bin AS SIGNED) AS log_bin,
    CAST(@@GLOBAL.sync_binlog AS SIGNED) AS sync_binlog,
    CAST(@@GLOBAL.read_only AS SIGNED) AS read_only,
    CAST(@@GLOBAL.innodb_buffer_pool_size AS SIGNED) AS buffer_pool";
const TIME: &str = "SELECT CAST(UNIX_TIMESTAMP(NOW(3)) * 1000 AS SIGNED) AS now_ms";

pub async fn examine(report: &mut Report, url: Url) -> anyhow::Result<()> {
    let database = Database::mysql_if_up(url.as_str()).await?;
    let mut connection = database.read().await?;
    let settings = connection.fetch_one(sql(SETTINGS)).await?;
    let setting = |name| settings.get::<i64>(name);

    let is_primary = setting("read_only")? == 0;
    let role = if is_primary { "writable" } else { "read-only" };
    report.require("role", role, is_primary, "point SECKILL_DATABASE_URL at the primary");
    let flush = setting("flush_log")?;
    report.require(
        "innodb_flush_log_at_trx_commit",
        flush,
        flush == 1,
        "set it to 1, or a power cut loses orders",
    );
    if setting("log_bin")? != 0 {
        let sync = setting("sync_binlog")?;
        report.require("sync_binlog", sync, sync == 1, "set it to 1, or a power cut loses orders");
    }
    let pool_mib = setting("buffer_pool")? >> 20;
    let fix = "set it to 1G or more, or commits slow down as a sale grows";
    report.advise("innodb_buffer_pool_size", format!("{pool_mib} MiB"), pool_mib >= 1024, fix);

    match seckill_migrations::check(&database).await {
        Ok(()) => report.require("schema", format!("usable by schema {VERSION}"), true, ""),
        Err(error) => report.require("schema", "not usable", false, &error.to_string()),
    }
    compare_clock(report, async { Ok(connection.fetch_one(sql(TIME)).await?.get("now_ms")?) }).await
}
