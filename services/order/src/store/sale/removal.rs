//! Deleting a rehearsal, a page of rows at a time.

use seckill_domain::{SaleId, limits::MAX_PAGE};
use seckill_platform::database::{Connection, Sql, sql};

use crate::store::columns::Result;

/// Each with a column by which SQLite, whose `DELETE` takes no `LIMIT`, can pick some of the rows.
const TABLES: [(&str, &str); 11] = [
    ("order_history", "order_id"),
    ("payments", "order_id"),
    ("codes", "code"),
    ("orders", "id"),
    ("entries", "ticket"),
    ("list_members", "who"),
    ("raffles", "sale_id"),
    ("traffic", "at_secs"),
    ("sale_log", "number"),
    ("stocks", "variant_id"),
    ("variants", "id"),
];

/// Makes the sale one that is long over, so that gateways remove its gate, and stops its jobs.
pub async fn schedule(transaction: &mut Connection, id: SaleId, at_ms: i64) -> Result<()> {
    let update = sql("UPDATE sales SET remove_at_ms = COALESCE(remove_at_ms, ?),
        starts_at_ms = 0, ends_at_ms = 1, paused_at_ms = COALESCE(paused_at_ms, 1) WHERE id = ?");
    transaction.execute(update.bind(at_ms).bind(id.0)).await.map(drop)
}

/// Says whether more is left. The sale's own row goes last.
pub async fn delete_page(transaction: &mut Connection, SaleId(id): SaleId) -> Result<bool> {
    for (table, key) in TABLES {
        let delete = sql("DELETE FROM ").push(table).push(" WHERE sale_id = ?").bind(id);
        let delete = if transaction.is_sqlite() {
            let some =
                [" AND ", key, " IN (SELECT ", key, " FROM ", table, " WHERE sale_id = ? LIMIT ?)"];
            some.into_iter().fold(delete, Sql::push).bind(id)
        } else {
            delete.push(" LIMIT ?")
        };
        if transaction.execute(delete.bind(MAX_PAGE as i64)).await? >= MAX_PAGE as u64 {
            return Ok(true);
        }
    }
    let item = sql("SELECT item_id FROM sales WHERE id = ?").bind(id);
    let item_id: i64 = transaction.fetch_one(item).await?.get("item_id")?;
    transaction.execute(sql("DELETE FROM sales WHERE id = ?").bind(id)).await?;
    let delete = sql(
        "DELETE FROM items WHERE id = ? AND NOT EXISTS (SELECT 1 FROM sales WHERE item_id = ?)",
    );
    transaction.execute(delete.bind(item_id).bind(item_id)).await.map(|_| false)
}
