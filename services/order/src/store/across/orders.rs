//! Orders and payments, whatever their sale.

use std::collections::HashMap;

use seckill_domain::{Buyer, BuyerKey, BuyerKind, Order, OrderId, OrderStatus, SaleId};
use seckill_platform::database::{Connection, Row, sql};

use crate::store::{
    columns::{Result, key_values},
    sale::orders::{SELECT_ORDERS, load},
};

/// All that is set must hold.
pub struct OrderFilter {
    pub sale_id: Option<SaleId>,
    /// A whole order id, buyer, e-mail or payment id.
    pub search: Option<String>,
    pub status: Option<OrderStatus>,
    pub only_refund_due: bool,
    pub after_id: Option<OrderId>,
    pub limit: i64,
}

/// Oldest first.
pub async fn matching(connection: &mut Connection, filter: &OrderFilter) -> Result<Vec<Order>> {
    let sale_id = filter.sale_id.map(i64::from);
    let mut query = sql(SELECT_ORDERS);
    if let Some(text) = filter.search.as_deref() {
        // Each part uses an index but the last: one on addresses would slow every purchase.
        let buyer_keys =
            [BuyerKind::Shop, BuyerKind::Account].map(|kind| Buyer::key_of(kind.name(), text));
        query = query
            .push("JOIN (SELECT sale_id, id FROM orders WHERE holder IN ")
            .list(key_values(&buyer_keys))
            .push(" AND buyer <> '' UNION SELECT sale_id, order_id FROM payments WHERE id = ?")
            .bind(text)
            .push_if(
                " UNION SELECT n.sale_id, n.id FROM sales a
                CROSS JOIN orders n ON n.sale_id = a.id AND n.id = ?",
                text.trim().parse::<i64>().ok(),
            );
        if text.contains('@') {
            query =
                query.push(" UNION SELECT sale_id, id FROM orders WHERE LOWER(email) = LOWER(?)");
            query = query.bind(text.trim()).push_if(" AND sale_id = ?", sale_id);
        }
        query = query.push(") m ON m.sale_id = o.sale_id AND m.id = o.id ");
    }
    let query = query
        .push("WHERE o.id > ?")
        .bind(filter.after_id.map_or(0, i64::from))
        .push_if(" AND o.sale_id = ?", sale_id)
        .push_if(" AND o.status = ?", filter.status.map(OrderStatus::name))
        .push_if(" AND o.refund_due > ?", filter.only_refund_due.then_some(0))
        .push(" ORDER BY o.id LIMIT ?")
        .bind(filter.limit);
    load(connection, query).await
}

/// Newest first.
pub async fn of_buyer(
    connection: &mut Connection,
    buyer_key: BuyerKey,
    after_id: Option<OrderId>,
    limit: i64,
) -> Result<Vec<Order>> {
    let query = sql(SELECT_ORDERS)
        .push("WHERE o.holder = ? AND o.id < ? ORDER BY o.id DESC LIMIT ?")
        .bind(buyer_key.as_slice())
        .bind(after_id.map_or(i64::MAX, i64::from))
        .bind(limit);
    load(connection, query).await
}

/// The order of each of these payments that is recorded.
pub async fn payment_owners(
    connection: &mut Connection,
    ids: Vec<&str>,
) -> Result<HashMap<String, OrderId>> {
    if ids.is_empty() {
        return Ok(HashMap::new());
    }
    let query = sql("SELECT id, order_id FROM payments WHERE id IN ").list(ids);
    let read = |row: &Row| Ok((row.get("id")?, OrderId(row.get("order_id")?)));
    Ok(connection.fetch_as(query, read).await?.into_iter().collect())
}
