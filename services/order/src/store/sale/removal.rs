//! Deleting a sale, a page of rows at a time.

use seckill_domain::{SaleId, limits::MAX_PAGE};
use seckill_platform::database::{Connection, Sql, sql};

use crate::store::columns::Result;

/// Each with a column by which SQLite, whose `DELETE` takes no `LIMIT`, can pick some of the rows.
const TABLES: [(&str, &str); 14] = [
    ("announcements", "id"),
    ("reminders", "id"),
    ("order_history", "order_id"),
    ("payments", "order_id"),
    ("codes", "code"),
    ("orders", "id"),
    ("entries", "ticket"),
    ("list_members", "who"),
    ("mailboxes", "mailbox"),
    ("raffles", "sale_id"),
    ("traffic", "at_secs"),
    ("sale_log", "number"),
    ("stocks", "variant_id"),
    ("variants", "id"),
];

/// Makes the sale one that is long over, so that gateways remove its gate, and stops its jobs.
pub async fn schedule(transaction: &mut Connection, id: SaleId, at_ms: i64) -> Result<()> {
    let update = sql("UPDATE sales SET remove_at_ms = COALESCE(remove_at_ms, ?),
        starts_at_ms = 0, ends_at_ms = 1,
        visibility = CASE WHEN rehearsal IS NULL THEN 'draft' ELSE visibility END, paused_at_ms = COALESCE(paused_at_ms, 1) WHERE id = ?");
    transaction.execute(update.bind(at_ms).bind(id.0)).await.map(drop)
}

pub async fn give_up(transaction: &mut Connection, id: SaleId) -> Result<()> {
    let update = sql("UPDATE sales SET remove_at_ms = NULL, paused_at_ms = NULL WHERE id = ?");
    transaction.execute(update.bind(id.0)).await.map(drop)
}

pub async fn has_orders_or_entries(
    connection: &mut Connection,
    SaleId(id): SaleId,
) -> Result<bool> {
    let query = sql("SELECT 1 AS found FROM sales WHERE id = ? AND
        (EXISTS (SELECT 1 FROM orders WHERE sale_id = ?) OR EXISTS (SELECT 1 FROM entries WHERE sale_id = ?))");
    Ok(connection.fetch_optional(query.bind(id).bind(id).bind(id)).await?.is_some())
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
    // A real sale leaves its item in the catalog.
    let item = sql("SELECT CASE WHEN rehearsal IS NULL THEN 0 ELSE item_id END AS item_id FROM sales WHERE id = ?").bind(id);
    let item_id: i64 = transaction.fetch_one(item).await?.get("item_id")?;
    transaction.execute(sql("DELETE FROM sales WHERE id = ?").bind(id)).await?;
    let delete =
        sql("DELETE FROM items WHERE id = ? AND NOT EXISTS (SELECT 1 FROM sales WHERE item_id = ?)
        AND NOT EXISTS (SELECT 1 FROM variants WHERE item_id = ?)");
    transaction.execute(delete.bind(item_id).bind(item_id).bind(item_id)).await.map(|_| false)
}
