//! What happened to each order after it was made.

use seckill_domain::{HistoryEntry, OrderId, OrderStatus, SaleId};
use seckill_platform::database::{Connection, Row, sql};

use crate::store::columns::Result;

pub async fn add(
    transaction: &mut Connection,
    sale_id: SaleId,
    entries: Vec<(OrderId, HistoryEntry)>,
) -> Result<()> {
    let head =
        "INSERT INTO order_history (sale_id, order_id, version, at_ms, status, action, actor)";
    let rows = entries.into_iter().map(|(order_id, entry)| {
        [
            sale_id.0.into(),
            order_id.0.into(),
            entry.version.into(),
            entry.at_ms.into(),
            entry.status.name().into(),
            entry.action.into(),
            entry.actor.into(),
        ]
    });
    transaction.insert(head, rows.collect()).await
}

pub async fn of_order(
    connection: &mut Connection,
    sale_id: SaleId,
    order_id: OrderId,
) -> Result<Vec<HistoryEntry>> {
    let query = sql("SELECT version, at_ms, status, action, actor FROM order_history
        WHERE sale_id = ? AND order_id = ? ORDER BY version");
    let read = |row: &Row| {
        Ok(HistoryEntry {
            version: row.get("version")?,
            at_ms: row.get("at_ms")?,
            status: row.parse("status", OrderStatus::from_name)?,
            action: row.get("action")?,
            actor: row.get("actor")?,
        })
    };
    connection.fetch_as(query.bind(sale_id.0).bind(order_id.0), read).await
}
