use seckill_platform::database::{Connection, DatabaseError, Row, Sql, sql};
use seckill_proto::{
    Buyer, BuyerKind, ListBuyerOrdersRequest, ListSaleOrdersRequest, Named, Order, OrderStatus,
};

const SELECT_ORDERS: &str = "SELECT o.sale_id, o.id, o.variant_id, o.holder, o.buyer_kind, o.buyer,
        o.email, o.locale, o.status, o.version, o.quantity, o.amount, o.created_at_ms, o.pay_by_ms,
        o.paid_at_ms, o.reason, v.sku, s.currency
    FROM orders o
    JOIN sales s ON s.id = o.sale_id
    JOIN variants v ON v.sale_id = o.sale_id AND v.id = o.variant_id ";

pub fn by_ids(sale_id: i64, ids: &[i64]) -> Sql {
    sql(SELECT_ORDERS).push("WHERE o.sale_id = ? AND o.id IN ").bind(sale_id).list(ids.to_vec())
}

pub fn of_buyer(request: ListBuyerOrdersRequest) -> Sql {
    sql(SELECT_ORDERS)
        .push("WHERE o.holder = ? AND o.id < ? ORDER BY o.id DESC LIMIT ?")
        .bind(request.holder)
        .bind(request.after_id.unwrap_or(i64::MAX))
        .bind(request.limit)
}

pub fn of_sale(request: ListSaleOrdersRequest) -> Sql {
    sql(SELECT_ORDERS)
        .push("WHERE o.sale_id = ? AND o.id > ? ORDER BY o.id LIMIT ?")
        .bind(request.sale_id)
        .bind(request.after_id.unwrap_or(0))
        .bind(request.limit)
}

pub async fn load(connection: &mut Connection, query: Sql) -> Result<Vec<Order>, DatabaseError> {
    connection.fetch_as(query, read).await
}

pub async fn insert(transaction: &mut Connection, orders: Vec<Order>) -> Result<(), DatabaseError> {
    let head = "INSERT INTO orders (sale_id, id, variant_id, holder, buyer_kind, buyer, email,
        locale, status, version, quantity, amount, created_at_ms, pay_by_ms, paid_at_ms, reason)";
    let rows = orders.into_iter().map(|order| {
        let status = order.status();
        let buyer = order.buyer.unwrap_or_default();
        [
            order.sale_id.into(),
            order.id.into(),
            order.variant_id.into(),
            order.holder.into(),
            buyer.kind().name().into(),
            buyer.id.into(),
            buyer.email.into(),
            buyer.locale.into(),
            status.name().into(),
            order.version.into(),
            order.quantity.into(),
            order.amount.into(),
            order.created_at_ms.into(),
            order.pay_by_ms.into(),
            order.paid_at_ms.into(),
            order.reason.into(),
        ]
    });
    transaction.insert(head, rows.collect()).await
}

/// Those of `holders` that have a live order in the sale.
pub async fn live_holders(
    connection: &mut Connection,
    sale_id: i64,
    holders: Vec<&[u8]>,
) -> Result<Vec<Vec<u8>>, DatabaseError> {
    let query = sql("SELECT live_holder FROM orders WHERE sale_id = ? AND live_holder IN ");
    connection.fetch_as(query.bind(sale_id).list(holders), |row| row.get("live_holder")).await
}

fn read(row: &Row) -> Result<Order, DatabaseError> {
    let buyer = Buyer {
        kind: row.parse("buyer_kind", BuyerKind::from_name)?.into(),
        id: row.get("buyer")?,
        email: row.get("email")?,
        locale: row.get("locale")?,
    };
    Ok(Order {
        id: row.get("id")?,
        sale_id: row.get("sale_id")?,
        variant_id: row.get("variant_id")?,
        sku: row.get("sku")?,
        holder: row.get("holder")?,
        buyer: Some(buyer),
        status: row.parse("status", OrderStatus::from_name)?.into(),
        version: row.get("version")?,
        quantity: row.get("quantity")?,
        amount: row.get("amount")?,
        currency: row.get("currency")?,
        created_at_ms: row.get("created_at_ms")?,
        pay_by_ms: row.get("pay_by_ms")?,
        paid_at_ms: row.get("paid_at_ms")?,
        reason: row.get("reason")?,
        ..Order::default()
    })
}
