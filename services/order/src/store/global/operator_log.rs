//! The log of what operators did.

use seckill_domain::SaleId;
use seckill_platform::{
    clock,
    database::{Connection, Row, sql},
};
use seckill_proto::Action;

use crate::store::columns::Result;

const MAX_DETAIL_CHARS: usize = 2_000;

pub fn action(operator: &str, name: &str, sale_id: Option<SaleId>, detail: &str) -> Action {
    Action {
        operator: operator.into(),
        name: name.into(),
        sale_id: sale_id.map(i64::from),
        detail: detail.into(),
        ..Action::default()
    }
}

/// In the transaction of the actions themselves, so that neither is kept without the other.
pub async fn add(transaction: &mut Connection, actions: Vec<Action>) -> Result<()> {
    let now_ms = clock::now_ms();
    let rows = actions.into_iter().map(|action| {
        let detail: String = action.detail.chars().take(MAX_DETAIL_CHARS).collect();
        [
            now_ms.into(),
            action.operator.into(),
            action.name.into(),
            action.sale_id.into(),
            action.order_id.into(),
            detail.into(),
        ]
    });
    let head = "INSERT INTO operator_log (at_ms, operator, action, sale_id, order_id, detail)";
    transaction.insert(head, rows.collect()).await
}

/// Newest first.
pub async fn page(
    connection: &mut Connection,
    sale_id: Option<SaleId>,
    after_id: Option<i64>,
    limit: i64,
) -> Result<Vec<Action>> {
    let query = sql("SELECT id, at_ms, operator, action, sale_id, order_id, detail
            FROM operator_log WHERE id < ?")
    .bind(after_id.unwrap_or(i64::MAX))
    .push_if(" AND sale_id = ?", sale_id.map(i64::from))
    .push(" ORDER BY id DESC LIMIT ?")
    .bind(limit);
    let read = |row: &Row| {
        Ok(Action {
            id: row.get("id")?,
            at_ms: row.get("at_ms")?,
            operator: row.get("operator")?,
            name: row.get("action")?,
            sale_id: row.get("sale_id")?,
            order_id: row.get("order_id")?,
            detail: row.get("detail")?,
        })
    };
    connection.fetch_as(query, read).await
}
