use std::collections::{BTreeMap, HashMap};

use seckill_platform::database::{Connection, sql};
use seckill_proto::{HistoryEntry, Named, Order};

use crate::{
    error::Result,
    orders::{payments, store::metadata_column},
};

/// Orders that end up alike share a statement, as a batch of expiries does.
pub async fn save(
    transaction: &mut Connection,
    as_read: &HashMap<i64, Order>,
    changed: &BTreeMap<i64, Order>,
) -> Result<()> {
    let mut alike: BTreeMap<_, Vec<i64>> = BTreeMap::new();
    for order in changed.values() {
        let Some(before) = as_read.get(&order.id) else { continue };
        let new_deadline = order.pay_by_ms.filter(|_| order.pay_by_ms != before.pay_by_ms);
        let values = (
            order.status().name(),
            order.version,
            new_deadline,
            order.paid_at_ms,
            order.refund_due,
        );
        // The dead go first, to make room in the unique index for any that are revived.
        alike.entry((order.status().is_live(), order.sale_id, values)).or_default().push(order.id);

        if order.metadata != before.metadata {
            let update = sql("UPDATE orders SET metadata = ? WHERE sale_id = ? AND id = ?");
            transaction
                .execute(update.bind(metadata_column(order)).bind(order.sale_id).bind(order.id))
                .await?;
        }
    }
    for ((_, sale_id, (status, version, new_deadline, paid_at_ms, refund_due)), ids) in alike {
        let update =
            sql("UPDATE orders SET status = ?, version = ?, pay_by_ms = COALESCE(?, pay_by_ms),
            paid_at_ms = ?, refund_due = ? WHERE sale_id = ? AND id IN ");
        let update =
            update.bind(status).bind(version).bind(new_deadline).bind(paid_at_ms).bind(refund_due);
        transaction.execute(update.bind(sale_id).list(ids)).await?;
    }
    let pairs = changed.values().filter_map(|order| Some((as_read.get(&order.id)?, order)));
    Ok(payments::save(transaction, pairs.collect()).await?)
}

pub async fn add_history(
    transaction: &mut Connection,
    sale_id: i64,
    entries: Vec<(i64, HistoryEntry)>,
) -> Result<()> {
    let head =
        "INSERT INTO order_history (sale_id, order_id, version, at_ms, status, action, actor)";
    let rows = entries.into_iter().map(|(order_id, entry)| {
        [
            sale_id.into(),
            order_id.into(),
            entry.version.into(),
            entry.at_ms.into(),
            entry.status().name().into(),
            entry.action.into(),
            entry.actor.into(),
        ]
    });
    Ok(transaction.insert(head, rows.collect()).await?)
}
