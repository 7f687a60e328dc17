//! The figures for an audit, counted from the rows and not taken from any running total.

use seckill_platform::database::{Database, Row, sql};
use seckill_proto::{Books, VariantBooks};

use crate::error::{Error, Result};

const SALE: &str = "SELECT s.log_head,
        (SELECT COUNT(*) FROM sale_log l WHERE l.sale_id = s.id) AS log_records
    FROM sales s WHERE s.id = ?";

const VARIANTS: &str = "SELECT k.variant_id, k.stock, k.available, k.held AS held_on_record,
        CAST(COALESCE(o.held, 0) AS SIGNED) AS held,
        CAST(COALESCE(o.sold, 0) AS SIGNED) AS sold
    FROM stocks k LEFT JOIN (
        SELECT variant_id,
            SUM(CASE WHEN status = 'unpaid' THEN quantity END) AS held,
            SUM(CASE WHEN status IN ('paid', 'fulfilled') THEN quantity END) AS sold
        FROM orders WHERE sale_id = ? GROUP BY variant_id
    ) o ON o.variant_id = k.variant_id
    WHERE k.sale_id = ?";

/// Counts by `holder`, so that it does not lean on the index that it checks.
const BUYERS: &str = "SELECT COUNT(*) AS live_orders, COUNT(DISTINCT holder) AS live_buyers
    FROM orders WHERE sale_id = ? AND status IN ('unpaid', 'paid', 'fulfilled')";

pub async fn count(database: &Database, sale_id: i64) -> Result<Books> {
    let mut snapshot = database.snapshot().await?.for_scans();
    let sale = snapshot.fetch_optional(sql(SALE).bind(sale_id)).await?;
    let sale = sale.ok_or(Error::NotFound("sale"))?;
    let read = |row: &Row| {
        Ok(VariantBooks {
            variant_id: row.get("variant_id")?,
            stock: row.get("stock")?,
            available: row.get("available")?,
            held_on_record: row.get("held_on_record")?,
            held: row.get("held")?,
            sold: row.get("sold")?,
        })
    };
    let variants = snapshot.fetch_as(sql(VARIANTS).bind(sale_id).bind(sale_id), read).await?;
    let buyers = snapshot.fetch_one(sql(BUYERS).bind(sale_id)).await?;
    Ok(Books {
        log_head: sale.get("log_head")?,
        log_records: sale.get("log_records")?,
        variants,
        live_orders: buyers.get("live_orders")?,
        live_buyers: buyers.get("live_buyers")?,
    })
}
