//! Lists of sales, and the sales that have work due.

use seckill_domain::{CampaignId, ItemId, Sale, SaleId};
use seckill_platform::{
    clock,
    database::{Connection, Row, sql},
};
use seckill_proto::CurrentSale;

use crate::store::{
    columns::Result,
    sale::sales::{CURRENT_FOR, SELECT_SALES, load, select_by_ids},
};

pub async fn by_ids(connection: &mut Connection, ids: &[SaleId]) -> Result<Vec<Sale>> {
    load(connection, select_by_ids(ids)).await
}

pub async fn by_reference(connection: &mut Connection, reference: &str) -> Result<Option<Sale>> {
    let query = sql(SELECT_SALES).push("WHERE s.reference = ?").bind(reference);
    Ok(load(connection, query).await?.pop())
}

/// Latest start first.
pub async fn page(
    connection: &mut Connection,
    rehearsals: bool,
    ends_after_ms: Option<i64>,
    after_id: Option<SaleId>,
    limit: i64,
) -> Result<Vec<Sale>> {
    let kind = if rehearsals {
        "WHERE s.rehearsal IS NOT NULL"
    } else {
        "WHERE s.rehearsal IS NULL AND s.remove_at_ms IS NULL"
    };
    let query =
        sql(SELECT_SALES).push(kind).push_if(" AND s.ends_at_ms > ?", ends_after_ms).push_if(
            " AND (s.starts_at_ms, s.id) < (SELECT starts_at_ms, id FROM sales WHERE id = ?)",
            after_id.map(i64::from),
        );
    load(connection, query.push(" ORDER BY s.starts_at_ms DESC, s.id DESC LIMIT ?").bind(limit))
        .await
}

/// Those that ended or changed after this time, oldest first.
pub async fn real(connection: &mut Connection, active_after_ms: i64) -> Result<Vec<SaleId>> {
    let query = sql(
        "SELECT id FROM sales WHERE active_until_ms > ? AND rehearsal IS NULL AND remove_at_ms IS NULL ORDER BY id",
    );
    connection.fetch_as(query.bind(active_after_ms), read_id).await
}

/// Earliest start first.
pub async fn of_campaign(connection: &mut Connection, id: CampaignId) -> Result<Vec<Sale>> {
    let query = sql(SELECT_SALES)
        .push("WHERE s.campaign_id = ? AND s.remove_at_ms IS NULL ORDER BY s.starts_at_ms, s.id");
    load(connection, query.bind(id.0)).await
}

pub async fn count_in_campaign(connection: &mut Connection, id: CampaignId) -> Result<i64> {
    connection
        .fetch_one(sql("SELECT COUNT(*) AS n FROM sales WHERE campaign_id = ?").bind(id.0))
        .await?
        .get("n")
}

/// With `changed_after_ms`, only those that have changed since.
pub async fn current(
    connection: &mut Connection,
    now_ms: i64,
    changed_after_ms: Option<i64>,
) -> Result<Vec<CurrentSale>> {
    let query = match changed_after_ms {
        Some(at_ms) => {
            sql("SELECT id, version, log_head FROM sales /*! FORCE INDEX (sales_by_change) */
            WHERE changed_at_ms > ? AND active_until_ms + 0 > ?")
            .bind(at_ms)
        }
        None => sql("SELECT id, version, log_head FROM sales WHERE active_until_ms > ?"),
    };
    let read = |row: &Row| {
        Ok(CurrentSale {
            id: row.get("id")?,
            version: row.get("version")?,
            log_head: row.get("log_head")?,
        })
    };
    connection.fetch_as(query.bind(now_ms - clock::millis(CURRENT_FOR)), read).await
}

pub async fn raise_versions_of_item(transaction: &mut Connection, item_id: ItemId) -> Result<()> {
    let update = sql("UPDATE sales SET version = version + 1, changed_at_ms = ?
        WHERE item_id = ? OR id IN (SELECT sale_id FROM variants WHERE item_id = ?)");
    transaction
        .execute(update.bind(clock::now_ms()).bind(item_id.0).bind(item_id.0))
        .await
        .map(drop)
}

pub async fn with_holds_due(connection: &mut Connection, horizon_ms: i64) -> Result<Vec<SaleId>> {
    let query = sql("SELECT id FROM sales WHERE next_expiry_ms <= ? AND paused_at_ms IS NULL");
    connection.fetch_as(query.bind(horizon_ms), read_id).await
}

pub async fn with_units_withheld(connection: &mut Connection) -> Result<Vec<SaleId>> {
    let query = sql(
        "SELECT DISTINCT sale_id AS id FROM stocks /*! FORCE INDEX (stocks_withheld) */ WHERE withheld > 0",
    );
    connection.fetch_as(query, read_id).await
}

pub async fn with_removal_due(connection: &mut Connection, now_ms: i64) -> Result<Vec<SaleId>> {
    let query = sql("SELECT id FROM sales WHERE remove_at_ms <= ?");
    connection.fetch_as(query.bind(now_ms), read_id).await
}

/// Smallest first. A pause puts a draw off.
pub async fn with_draw_due(connection: &mut Connection, now_ms: i64) -> Result<Vec<SaleId>> {
    let query = sql(
        "SELECT s.id FROM raffles r JOIN sales s ON s.id = r.sale_id
        WHERE r.drawn = 0 AND r.needs_beacon = 0 AND s.ends_at_ms <= ? AND s.paused_at_ms IS NULL ORDER BY s.open_entries",
    );
    connection.fetch_as(query.bind(now_ms), read_id).await
}

pub async fn with_beacon_due(connection: &mut Connection, now_ms: i64) -> Result<Vec<SaleId>> {
    let query = sql("SELECT s.id FROM raffles r JOIN sales s ON s.id = r.sale_id
        WHERE r.drawn = 0 AND r.needs_beacon = 1 AND s.ends_at_ms <= ? AND s.remove_at_ms IS NULL ORDER BY s.open_entries");
    connection.fetch_as(query.bind(now_ms), read_id).await
}

/// Every sale that has not ended, has unpaid orders or is still to be drawn, with its version.
pub async fn lock_unfinished(
    transaction: &mut Connection,
    now_ms: i64,
) -> Result<Vec<(SaleId, i64)>> {
    let query = sql("SELECT id, version FROM sales
        WHERE ends_at_ms > ? OR next_expiry_ms IS NOT NULL
            OR id IN (SELECT sale_id FROM raffles WHERE drawn = 0)
        ORDER BY id");
    let read = |row: &Row| Ok((read_id(row)?, row.get("version")?));
    transaction.fetch_as(query.bind(now_ms).for_update(), read).await
}

fn read_id(row: &Row) -> Result<SaleId> {
    row.get("id").map(SaleId)
}
