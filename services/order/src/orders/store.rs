use seckill_platform::database::{Connection, DatabaseError, Row, Sql, Value, sql};
use seckill_proto::{
    Buyer, BuyerKind, FindOrdersRequest, ListBuyerOrdersRequest, Named, Order, OrderSource,
    OrderStatus,
};

use crate::codes;

const SELECT_ORDERS: &str = "SELECT o.sale_id, o.id, o.variant_id, o.holder, o.buyer_kind, o.buyer,
        o.email, o.locale, o.status, o.version, o.quantity, o.amount, o.created_at_ms, o.pay_by_ms,
        o.paid_at_ms, o.reason, o.refund_due, o.metadata, o.source, o.share, v.sku, s.currency,
        s.rules IS NOT NULL AS has_rules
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

pub fn page_of_sale(sale_id: i64, after_id: i64, limit: i64) -> Sql {
    matching(&FindOrdersRequest {
        sale_id: Some(sale_id),
        after_id: Some(after_id),
        limit,
        ..Default::default()
    })
}

pub fn matching(request: &FindOrdersRequest) -> Sql {
    let mut query = sql(SELECT_ORDERS);
    if let Some(text) = request.search.as_deref() {
        // Each part uses an index but the last: one on addresses would slow every purchase.
        let holders =
            [BuyerKind::Shop, BuyerKind::Account].map(|kind| Buyer::holder_of(kind, text).to_vec());
        query = query
            .push("JOIN (SELECT sale_id, id FROM orders WHERE holder IN ")
            .list(holders)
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
            query = query.bind(text.trim()).push_if(" AND sale_id = ?", request.sale_id);
        }
        query = query.push(") m ON m.sale_id = o.sale_id AND m.id = o.id ");
    }
    query
        .push("WHERE o.id > ?")
        .bind(request.after_id.unwrap_or(0))
        .push_if(" AND o.sale_id = ?", request.sale_id)
        .push_if(" AND o.status = ?", request.status.map(|_| request.status().name()))
        .push_if(" AND o.refund_due > ?", request.only_refund_due.then_some(0))
        .push(" ORDER BY o.id LIMIT ?")
        .bind(request.limit)
}

pub fn overdue(sale_id: i64, at_ms: i64, limit: i64) -> Sql {
    sql(SELECT_ORDERS)
        .push("WHERE o.sale_id = ? AND o.status = 'unpaid' AND o.pay_by_ms <= ?")
        .push(" ORDER BY o.pay_by_ms LIMIT ?")
        .bind(sale_id)
        .bind(at_ms)
        .bind(limit)
}

pub async fn earliest_deadline(
    connection: &mut Connection,
    sale_id: i64,
) -> Result<Option<i64>, DatabaseError> {
    let query = sql(
        "SELECT pay_by_ms FROM orders WHERE sale_id = ? AND status = 'unpaid' ORDER BY pay_by_ms LIMIT 1",
    );
    Ok(connection.fetch_as(query.bind(sale_id), |row| row.get("pay_by_ms")).await?.pop())
}

pub async fn raise_versions(
    transaction: &mut Connection,
    sale_id: i64,
    ids: Vec<i64>,
) -> Result<(), DatabaseError> {
    if !ids.is_empty() {
        let update = sql("UPDATE orders SET version = version + 1 WHERE sale_id = ? AND id IN ");
        transaction.execute(update.bind(sale_id).list(ids)).await?;
    }
    Ok(())
}

pub fn metadata_column(order: &Order) -> Option<String> {
    serde_json::to_string(&order.metadata).ok().filter(|_| !order.metadata.is_empty())
}

pub async fn load(connection: &mut Connection, query: Sql) -> Result<Vec<Order>, DatabaseError> {
    let read = |row: &Row| Ok((read(row)?, row.get::<i64>("has_rules")? != 0));
    let mut orders = connection.fetch_as(query, read).await?;
    let may_have_codes = orders.iter_mut().filter(|(_, has_rules)| *has_rules);
    codes::attach(connection, may_have_codes.map(|(order, _)| order).collect()).await?;
    Ok(orders.into_iter().map(|(order, _)| order).collect())
}

pub async fn insert(transaction: &mut Connection, orders: Vec<Order>) -> Result<(), DatabaseError> {
    // Every parameter costs MySQL time, so an unpaid purchase, the usual kind, leaves out what it can.
    let (mut unpaid, mut others) = (Vec::with_capacity(orders.len()), Vec::new());
    for order in orders {
        let source = Some(order.source()).filter(|source| *source != OrderSource::Unspecified);
        let (status, buyer) = (order.status(), order.buyer.unwrap_or_default());
        let row: [Value; 12] = [
            order.sale_id.into(),
            order.id.into(),
            order.variant_id.into(),
            order.holder.into(),
            buyer.kind().name().into(),
            buyer.id.into(),
            buyer.email.into(),
            buyer.locale.into(),
            order.quantity.into(),
            order.amount.into(),
            order.created_at_ms.into(),
            order.pay_by_ms.into(),
        ];
        if status == OrderStatus::Unpaid && source.is_none() {
            unpaid.push(row);
        } else {
            let mut values = row.into_iter().chain([
                status.name().into(),
                order.paid_at_ms.into(),
                order.reason.into(),
                source.map(Named::name).into(),
                order.share.into(),
            ]);
            others.push(std::array::from_fn::<_, 17, _>(|_| values.next().unwrap_or(Value::Null)));
        }
    }
    let head = "INSERT INTO orders (sale_id, id, variant_id, holder, buyer_kind, buyer, email, \
        locale, quantity, amount, created_at_ms, pay_by_ms)";
    transaction.insert(head, unpaid).await?;
    let head = "INSERT INTO orders (sale_id, id, variant_id, holder, buyer_kind, buyer, email, \
        locale, quantity, amount, created_at_ms, pay_by_ms, status, paid_at_ms, reason, source, share)";
    transaction.insert(head, others).await
}

/// Those of `holders` that have a live order in the sale.
pub async fn live_holders(
    connection: &mut Connection,
    sale_id: i64,
    holders: Vec<&[u8]>,
) -> Result<Vec<Vec<u8>>, DatabaseError> {
    if holders.is_empty() {
        return Ok(Vec::new());
    }
    // With the sale in the condition, a planner may choose to read through all of its orders.
    let query =
        sql("SELECT holder, sale_id FROM orders WHERE live = 1 AND holder IN ").list(holders);
    let read = |row: &Row| Ok((row.get("holder")?, row.get("sale_id")?));
    let found: Vec<(Vec<u8>, i64)> = connection.fetch_as(query, read).await?;
    Ok(found.into_iter().filter(|(_, of)| *of == sale_id).map(|(holder, _)| holder).collect())
}

pub fn read_buyer(row: &Row) -> Result<Buyer, DatabaseError> {
    Ok(Buyer {
        kind: row.parse("buyer_kind", BuyerKind::from_name)?.into(),
        id: row.get("buyer")?,
        email: row.get("email")?,
        locale: row.get("locale")?,
    })
}

fn read(row: &Row) -> Result<Order, DatabaseError> {
    let source = row.get::<Option<&str>>("source")?.and_then(OrderSource::from_name);
    let metadata = row.get::<Option<&str>>("metadata")?.map(serde_json::from_str).transpose();
    Ok(Order {
        id: row.get("id")?,
        sale_id: row.get("sale_id")?,
        variant_id: row.get("variant_id")?,
        sku: row.get("sku")?,
        holder: row.get("holder")?,
        buyer: Some(read_buyer(row)?),
        status: row.parse("status", OrderStatus::from_name)?.into(),
        version: row.get("version")?,
        quantity: row.get("quantity")?,
        amount: row.get("amount")?,
        currency: row.get("currency")?,
        created_at_ms: row.get("created_at_ms")?,
        pay_by_ms: row.get("pay_by_ms")?,
        paid_at_ms: row.get("paid_at_ms")?,
        reason: row.get("reason")?,
        refund_due: row.get("refund_due")?,
        metadata: metadata.map_err(|_| DatabaseError::Unreadable("metadata"))?.unwrap_or_default(),
        source: source.unwrap_or_default().into(),
        share: row.get("share")?,
        payments: Vec::new(),
        codes: Vec::new(),
    })
}
