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

pub async fn delete_before(transaction: &mut Connection, at_secs: i64) -> Result<()> {
    transaction.execute(sql("DELETE FROM traffic WHERE at_secs < ?").bind(at_secs)).await.map(drop)
}
