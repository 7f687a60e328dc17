//! A database that has lost commits would sell their units again, so its sales wait for an operator.

use seckill_platform::{
    clock,
    database::{Connection, Database, DatabaseError, sql},
};

use crate::{error::Result, operators};

/// Pauses the sale, under a version above any that a gateway can have seen before the loss.
pub async fn halt(
    transaction: &mut Connection,
    sale_id: i64,
    seen_version: i64,
) -> std::result::Result<(), DatabaseError> {
    let now_ms = clock::now_ms();
    let update =
        sql("UPDATE sales SET paused_at_ms = COALESCE(paused_at_ms, ?), version = ? WHERE id = ?");
    transaction
        .execute(update.bind(now_ms).bind(seen_version.max(now_ms * 1000)).bind(sale_id))
        .await?;
    Ok(())
}

/// Pauses every sale that has not ended, has unpaid orders or is still to be drawn, and gives their ids.
pub async fn halt_all(database: &Database) -> anyhow::Result<Vec<i64>> {
    let halted: Result<_> = async {
        let mut transaction = database.transaction().await?;
        let query = sql("SELECT id, version FROM sales
            WHERE ends_at_ms > ? OR next_expiry_ms IS NOT NULL
                OR id IN (SELECT sale_id FROM raffles WHERE drawn = 0)
            ORDER BY id");
        let query = query.bind(clock::now_ms()).for_update();
        let sales: Vec<(i64, i64)> =
            transaction.fetch_as(query, |row| Ok((row.get("id")?, row.get("version")?))).await?;
        for &(sale_id, version) in &sales {
            halt(&mut transaction, sale_id, version + 1).await?;
        }
        let actions =
            sales.iter().map(|(id, _)| operators::action("system", "sale.halt", Some(*id), ""));
        operators::log(&mut transaction, actions.collect()).await?;
        transaction.commit().await?;
        Ok(sales.into_iter().map(|(id, _)| id).collect())
    }
    .await;
    Ok(halted?)
}
