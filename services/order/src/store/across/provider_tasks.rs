//! Giving out the tasks of all sales.

use seckill_domain::{OrderId, SaleId, sessions::TaskKind};
use seckill_platform::database::{Connection, Row, Sql, sql};

use crate::store::columns::Result;

pub struct Task {
    pub sale_id: SaleId,
    pub order_id: OrderId,
    /// How often it has been given out since its order last changed.
    pub claims: i64,
}

fn select_due(kind: TaskKind, now_ms: i64, limit: i64) -> Sql {
    sql("SELECT sale_id, order_id, claims FROM provider_tasks /*! FORCE INDEX (provider_tasks_in_line) */
        WHERE kind = ? AND due_at_ms <= ? ORDER BY due_at_ms LIMIT ?")
        .bind(kind.name()).bind(now_ms).bind(limit)
}

pub async fn any_due(connection: &mut Connection, kind: TaskKind, now_ms: i64) -> Result<bool> {
    Ok(connection.fetch_optional(select_due(kind, now_ms, 1)).await?.is_some())
}

pub async fn lock_due(
    transaction: &mut Connection,
    kind: TaskKind,
    now_ms: i64,
    limit: i64,
) -> Result<Vec<Task>> {
    let read = |row: &Row| {
        Ok(Task {
            sale_id: SaleId(row.get("sale_id")?),
            order_id: OrderId(row.get("order_id")?),
            claims: row.get("claims")?,
        })
    };
    transaction.fetch_as(select_due(kind, now_ms, limit).for_update_skip_locked(), read).await
}

pub async fn put_off(transaction: &mut Connection, task: &Task, until_ms: i64) -> Result<()> {
    let update = sql(
        "UPDATE provider_tasks SET due_at_ms = ?, claims = claims + 1 WHERE sale_id = ? AND order_id = ?",
    );
    transaction
        .execute(update.bind(until_ms).bind(task.sale_id.0).bind(task.order_id.0))
        .await
        .map(drop)
}

pub async fn count(connection: &mut Connection, kind: TaskKind) -> Result<i64> {
    let query = sql("SELECT COUNT(*) AS n FROM provider_tasks WHERE kind = ?");
    connection.fetch_one(query.bind(kind.name())).await?.get("n")
}
