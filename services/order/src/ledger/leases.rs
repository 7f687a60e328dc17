//! Worker numbers for order ids. Two leases of one number never share a millisecond, so ids are
//! unique whatever anybody's clock does.

use std::time::Duration;

use seckill_platform::{
    clock,
    database::{Database, sql},
};
use seckill_proto::{ReleaseWorkerRequest, WorkerLease};
use uuid::Uuid;

use crate::error::{Error, Result};

pub async fn lease(
    database: &Database,
    current: Option<WorkerLease>,
    lasts: Duration,
) -> Result<WorkerLease> {
    let now_ms = clock::now_ms();
    let until_ms = now_ms + clock::millis(lasts);
    let mut transaction = database.transaction().await?;

    if let Some(current) = current {
        let renewed = WorkerLease { until_ms: until_ms.max(current.until_ms), ..current };
        let update = sql("UPDATE worker_leases SET until_ms = ? WHERE number = ? AND token = ?");
        let update = update.bind(renewed.until_ms).bind(renewed.number).bind(&*renewed.token);
        if transaction.execute(update).await? == 1 {
            transaction.commit().await?;
            return Ok(renewed);
        }
    }

    let query = sql("SELECT number, until_ms FROM worker_leases
        WHERE until_ms < ? ORDER BY until_ms, number LIMIT 1");
    let oldest = transaction.fetch_optional(query.bind(now_ms).for_update()).await?;
    let oldest = oldest.ok_or(Error::Busy("gateways"))?;
    let lease = WorkerLease {
        number: oldest.get("number")?,
        from_ms: oldest.get::<i64>("until_ms")? + 1,
        until_ms,
        token: Uuid::new_v4().to_string(),
    };
    let update = sql("UPDATE worker_leases SET until_ms = ?, token = ? WHERE number = ?");
    transaction.execute(update.bind(until_ms).bind(&*lease.token).bind(lease.number)).await?;
    transaction.commit().await?;
    Ok(lease)
}

/// Frees a number early, so that many restarts in an hour do not use them all up.
pub async fn release(database: &Database, request: ReleaseWorkerRequest) -> Result<()> {
    let lease = request.lease.unwrap_or_default();
    let until_ms = request.last_used_ms.max(lease.from_ms).max(clock::now_ms());
    let update = sql("UPDATE worker_leases SET until_ms = ?, token = ''
        WHERE number = ? AND token = ? AND token <> ''");
    database.write(update.bind(until_ms).bind(lease.number).bind(lease.token)).await?;
    Ok(())
}
