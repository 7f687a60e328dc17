//! A gateway's sign that payments can reach the database. Holds do not expire without it.

use seckill_platform::{clock, database::Database};

use crate::{
    error::Result,
    store::global::{leases, uptime},
};

pub async fn beat(database: &Database, worker_number: Option<i64>) -> Result<()> {
    let mut transaction = database.transaction().await?;
    let uptime = uptime::lock(&mut transaction).await?.after_beat(clock::now_ms());
    uptime::save(&mut transaction, uptime).await?;
    leases::note_beat(&mut transaction, worker_number, uptime.beat_at_ms).await?;
    Ok(transaction.commit().await?)
}
