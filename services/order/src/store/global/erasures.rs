//! Who has been erased lately, as hashes, for their purchases that were still queued.

use std::collections::HashMap;

use seckill_domain::{Buyer, BuyerKey};
use seckill_platform::{
    database::{Connection, Row, sql},
    email,
};

use crate::store::columns::{Result, read_hash};

pub fn key_of_email(address: &str) -> BuyerKey {
    Buyer::key_of("email", &email::key(address))
}

/// It waits for the commits that have already called [`since`], so their orders can be found afterwards.
pub async fn add(transaction: &mut Connection, keys: &[BuyerKey], now_ms: i64) -> Result<()> {
    let update = sql(
        "UPDATE last_erasure SET at_ms = CASE WHEN at_ms > ? THEN at_ms ELSE ? END WHERE id = 1",
    );
    transaction.execute(update.bind(now_ms).bind(now_ms)).await?;
    let rows = keys.iter().map(|key| [key.as_slice().into(), now_ms.into()]);
    transaction.insert("REPLACE INTO erasures (who, at_ms)", rows.collect()).await
}

/// Each key with the time of its erasure.
pub async fn since(transaction: &mut Connection, from_ms: i64) -> Result<HashMap<BuyerKey, i64>> {
    let last = transaction
        .fetch_one(sql("SELECT at_ms FROM last_erasure WHERE id = 1").for_share())
        .await?;
    if last.get::<i64>("at_ms")? < from_ms {
        return Ok(HashMap::new());
    }
    let read = |row: &Row| Ok((read_hash(row, "who")?, row.get("at_ms")?));
    let query = sql("SELECT who, at_ms FROM erasures WHERE at_ms >= ?").bind(from_ms);
    Ok(transaction.fetch_as(query, read).await?.into_iter().collect())
}

pub async fn delete_before(transaction: &mut Connection, before_ms: i64) -> Result<()> {
    transaction.execute(sql("DELETE FROM erasures WHERE at_ms < ?").bind(before_ms)).await.map(drop)
}
