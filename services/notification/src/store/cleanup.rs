//! Deleting batches, a page at a time.

use seckill_domain::SaleId;
use seckill_platform::database::{Database, Row, sql};

use super::batch::Result;

const BATCHES_PER_STEP: i64 = 256;

/// Deletes settled batches whose newest delivery is from before its limit. It walks them all, since a
/// batch that has been sent again is newer than its id.
pub async fn delete_old(
    database: &Database,
    sent_before_ms: i64,
    failed_before_ms: i64,
) -> Result<()> {
    let mut after = 0;
    loop {
        let query = sql(
            "SELECT first_id, newest_since_ms FROM delivery_batches WHERE first_id > ? ORDER BY first_id LIMIT ?",
        );
        let read = |row: &Row| Ok((row.get("first_id")?, row.get("newest_since_ms")?));
        let rows: Vec<(i64, i64)> =
            database.read().await?.fetch_as(query.bind(after).bind(BATCHES_PER_STEP), read).await?;
        let Some(&(last, _)) = rows.last() else { return Ok(()) };
        let delete =
            sql("DELETE FROM delivery_batches WHERE first_id > ? AND first_id <= ? AND pending = 0
            AND newest_since_ms < CASE WHEN failed > 0 THEN ? ELSE ? END");
        if rows.iter().any(|(_, at_ms)| *at_ms < sent_before_ms) {
            database
                .write(delete.bind(after).bind(last).bind(failed_before_ms).bind(sent_before_ms))
                .await?;
        }
        after = last;
    }
}

pub async fn rehearsals(database: &Database) -> Result<Vec<SaleId>> {
    let query = sql("SELECT sale_id FROM delivery_cursors WHERE is_rehearsal = 1");
    database.read().await?.fetch_as(query, |row| row.get("sale_id").map(SaleId)).await
}

pub async fn delete_sale(database: &Database, sale_id: SaleId) -> Result<()> {
    loop {
        let query = sql("SELECT first_id FROM delivery_batches WHERE sale_id = ? LIMIT ?");
        let query = query.bind(sale_id.0).bind(BATCHES_PER_STEP);
        let ids: Vec<i64> =
            database.read().await?.fetch_as(query, |row| row.get("first_id")).await?;
        if ids.is_empty() {
            let delete = sql("DELETE FROM delivery_cursors WHERE sale_id = ?");
            return database.write(delete.bind(sale_id.0)).await.map(drop);
        }
        database.write(sql("DELETE FROM delivery_batches WHERE first_id IN ").list(ids)).await?;
    }
}
