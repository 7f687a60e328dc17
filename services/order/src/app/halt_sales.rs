//! A database that has lost commits would sell their units again, so its sales wait for an operator.

use seckill_platform::{clock, database::Database};

use crate::store::{across, global::operator_log, sale::sales};

/// Pauses every sale that has not ended, has unpaid orders or is still to be drawn, and gives their ids.
pub async fn halt_all(database: &Database) -> anyhow::Result<Vec<i64>> {
    let mut transaction = database.transaction().await?;
    let unfinished = across::sales::lock_unfinished(&mut transaction, clock::now_ms()).await?;
    for &(sale_id, version) in &unfinished {
        sales::halt(&mut transaction, sale_id, version + 1).await?;
    }
    let actions =
        unfinished.iter().map(|(id, _)| operator_log::action("system", "sale.halt", Some(*id), ""));
    operator_log::add(&mut transaction, actions.collect()).await?;
    transaction.commit().await?;
    Ok(unfinished.into_iter().map(|(id, _)| id.0).collect())
}
