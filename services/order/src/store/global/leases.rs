//! The leases of worker numbers, one for each gateway.

use seckill_platform::database::{Connection, Row, sql};
use seckill_proto::WorkerLease;

use crate::store::columns::Result;

/// `false` if the number has gone to somebody else.
pub async fn renew(transaction: &mut Connection, lease: &WorkerLease) -> Result<bool> {
    let update = sql("UPDATE worker_leases SET until_ms = ? WHERE number = ? AND token = ?");
    let update = update.bind(lease.until_ms).bind(lease.number).bind(&*lease.token);
    Ok(transaction.execute(update).await? == 1)
}

/// The number that has been free for longest, and the end of its last lease.
pub async fn lock_oldest_free(
    transaction: &mut Connection,
    now_ms: i64,
) -> Result<Option<(i64, i64)>> {
    let query = sql("SELECT number, until_ms FROM worker_leases
        WHERE until_ms < ? ORDER BY until_ms, number LIMIT 1");
    let read = |row: &Row| Ok((row.get("number")?, row.get("until_ms")?));
    Ok(transaction.fetch_as(query.bind(now_ms).for_update(), read).await?.pop())
}

pub async fn grant(transaction: &mut Connection, lease: &WorkerLease) -> Result<()> {
    let update = sql("UPDATE worker_leases SET until_ms = ?, token = ? WHERE number = ?");
    let update = update.bind(lease.until_ms).bind(&*lease.token).bind(lease.number);
    transaction.execute(update).await.map(drop)
}

pub async fn end(transaction: &mut Connection, lease: WorkerLease, at_ms: i64) -> Result<()> {
    let update = sql("UPDATE worker_leases SET until_ms = ?, token = ''
        WHERE number = ? AND token = ? AND token <> ''");
    transaction.execute(update.bind(at_ms).bind(lease.number).bind(lease.token)).await.map(drop)
}

pub async fn note_beat(
    transaction: &mut Connection,
    number: Option<i64>,
    at_ms: i64,
) -> Result<()> {
    let update = sql("UPDATE worker_leases SET beat_at_ms = ? WHERE number = ?");
    transaction.execute(update.bind(at_ms).bind(number)).await.map(drop)
}

pub async fn count_beating_since(connection: &mut Connection, since_ms: i64) -> Result<i64> {
    let query = sql("SELECT COUNT(*) AS n FROM worker_leases WHERE token <> '' AND beat_at_ms > ?");
    connection.fetch_one(query.bind(since_ms)).await?.get("n")
}
