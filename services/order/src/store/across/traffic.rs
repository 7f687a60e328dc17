//! Keeping the gateways' counts of their answers. One report covers many sales.

use seckill_platform::database::{Connection, sql};
use seckill_proto::TrafficCount;

use crate::store::columns::Result;

pub async fn save(transaction: &mut Connection, counts: Vec<TrafficCount>) -> Result<()> {
    let rows = counts.into_iter().map(|each| {
        [
            each.sale_id.into(),
            each.at_secs.into(),
            each.report_id.into(),
            each.outcome.into(),
            each.count.into(),
        ]
    });
    let head = "REPLACE INTO traffic (sale_id, at_secs, report_id, outcome, answers)";
    transaction.insert(head, rows.collect()).await
}

/// Deletes the oldest minute of those before `at_secs`, and says whether there was one.
pub async fn delete_oldest(transaction: &mut Connection, at_secs: i64) -> Result<bool> {
    let oldest = transaction.fetch_one(sql("SELECT MIN(at_secs) AS oldest FROM traffic")).await?;
    let Some(oldest) = oldest.get::<Option<i64>>("oldest")? else { return Ok(false) };
    let delete = sql("DELETE FROM traffic WHERE at_secs < ?").bind(at_secs.min(oldest + 60));
    Ok(transaction.execute(delete).await? > 0)
}
