//! What happened to each order after it was made.

use seckill_domain::{HistoryEntry, Order, OrderId, OrderStatus, Payment, SaleId};
use seckill_platform::database::{Connection, Row, sql};

use crate::store::columns::Result;

/// The usual second entry. It follows from the payment's row, so it gets none of its own.
fn plain_payment(payment: &Payment) -> HistoryEntry {
    HistoryEntry {
        version: 2,
        at_ms: payment.received_at_ms,
        action: "payment".into(),
        status: OrderStatus::Paid,
        actor: "checkout".into(),
    }
}

pub fn is_implied(order: &Order, entry: &HistoryEntry) -> bool {
    matches!(order.payments.as_slice(), [only] if plain_payment(only) == *entry)
}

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

/// `order` has its payments.
pub async fn of_order(connection: &mut Connection, order: &Order) -> Result<Vec<HistoryEntry>> {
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
    let mut entries =
        connection.fetch_as(query.bind(order.sale_id.0).bind(order.id.0), read).await?;
    let payments = entries.iter().filter(|each| matches!(&*each.action, "payment" | "mark_paid"));
    if payments.count() < order.payments.len() {
        entries.splice(..0, order.payments.first().map(plain_payment));
    }
    Ok(entries)
}
