//! Worker numbers for order ids. Two leases of one number never share a millisecond, so ids are
//! unique whatever anybody's clock does.

use std::time::Duration;

use seckill_platform::{clock, database::Database};
use seckill_proto::WorkerLease;
use uuid::Uuid;

use crate::{
    error::{Error, Result},
    store::global::leases,
};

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
        if leases::renew(&mut transaction, &renewed).await? {
            transaction.commit().await?;
            return Ok(renewed);
        }
    }

    let oldest = leases::lock_oldest_free(&mut transaction, now_ms).await?;
    let (number, ended_ms) = oldest.ok_or(Error::Busy("gateways"))?;
    let token = Uuid::new_v4().to_string();
    let lease = WorkerLease { number, from_ms: ended_ms + 1, until_ms, token };
    leases::grant(&mut transaction, &lease).await?;
    transaction.commit().await?;
    Ok(lease)
}

/// Frees a number early, so that many restarts in an hour do not use them all up.
pub async fn release(database: &Database, lease: WorkerLease, last_used_ms: i64) -> Result<()> {
    let until_ms = last_used_ms.max(lease.from_ms).max(clock::now_ms());
    let mut transaction = database.transaction().await?;
    leases::end(&mut transaction, lease, until_ms).await?;
    Ok(transaction.commit().await?)
}
