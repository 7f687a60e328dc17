//! An order with all that has happened to it.

use seckill_domain::{HistoryEntry, Order, OrderId, OrderSource, OrderStatus, Refusal, SaleId};
use seckill_platform::database::Database;

use crate::{
    error::Result,
    store::sale::{history, orders},
};

pub async fn read(
    database: &Database,
    sale_id: SaleId,
    order_id: OrderId,
) -> Result<(Order, Vec<HistoryEntry>)> {
    let mut snapshot = database.snapshot().await?;
    let order = orders::with_payments(&mut snapshot, sale_id, order_id).await?;
    let order = order.ok_or(Refusal::not_found("order"))?;
    let mut entries = vec![first_entry(&order)];
    entries.extend(history::of_order(&mut snapshot, &order).await?);
    Ok((order, entries))
}

/// It follows from the order's row, which spares the rush a second insert.
fn first_entry(order: &Order) -> HistoryEntry {
    let status = match (&order.reason, order.pay_by_ms) {
        (Some(_), _) => OrderStatus::Rejected,
        (None, None) => OrderStatus::Paid,
        (None, _) => OrderStatus::Unpaid,
    };
    let (action, actor) = match order.source {
        OrderSource::Purchase => ("create", "buyer"),
        OrderSource::WaitingList => ("offer", "system"),
        OrderSource::Raffle => ("draw", "system"),
    };
    HistoryEntry {
        version: 1,
        at_ms: order.created_at_ms,
        status,
        action: action.into(),
        actor: actor.into(),
    }
}
