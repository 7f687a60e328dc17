//! Codes by their text, which is unique across sales.

use seckill_domain::{OrderId, SaleId, VariantId};
use seckill_platform::database::{Connection, Row, sql};

use crate::store::columns::Result;

/// A code that an order has.
pub struct IssuedCode {
    pub code: String,
    pub sale_id: SaleId,
    pub order_id: OrderId,
    /// The reference that it was redeemed with.
    pub redemption: Option<String>,
}

pub async fn issued(
    connection: &mut Connection,
    [one, other]: [&str; 2],
) -> Result<Vec<IssuedCode>> {
    let query = sql("SELECT code, sale_id, order_id, redemption FROM codes WHERE code IN (?, ?)");
    let read = |row: &Row| {
        let Some(order_id) = row.get("order_id")? else { return Ok(None) };
        Ok(Some(IssuedCode {
            code: row.get("code")?,
            sale_id: SaleId(row.get("sale_id")?),
            order_id: OrderId(order_id),
            redemption: row.get("redemption")?,
        }))
    };
    Ok(connection
        .fetch_as(query.bind(one).bind(other), read)
        .await?
        .into_iter()
        .flatten()
        .collect())
}

/// Spare ones too, each with its sale.
pub async fn in_any_case(
    connection: &mut Connection,
    typed: &str,
) -> Result<Vec<(String, SaleId)>> {
    let query = match connection.is_sqlite() {
        true => sql("SELECT code, sale_id FROM codes WHERE UPPER(code) = UPPER(?)"),
        false => sql(
            "SELECT code, sale_id FROM codes WHERE folded = CAST(UPPER(CONVERT(? USING utf8mb4)) AS BINARY)",
        ),
    };
    connection
        .fetch_as(query.bind(typed), |row| Ok((row.get("code")?, SaleId(row.get("sale_id")?))))
        .await
}

/// Those of `codes` that are known, each with its sale and its variant.
pub async fn owners(
    connection: &mut Connection,
    codes: &[&str],
) -> Result<Vec<(String, (SaleId, VariantId))>> {
    let query = sql("SELECT code, sale_id, variant_id FROM codes WHERE code IN ")
        .list(codes.iter().copied());
    let read = |row: &Row| {
        Ok((row.get("code")?, (SaleId(row.get("sale_id")?), VariantId(row.get("variant_id")?))))
    };
    connection.fetch_as(query, read).await
}

/// With its time, its operator and its reference. `None` makes the code valid again.
pub async fn set_redemption(
    transaction: &mut Connection,
    code: &str,
    redemption: Option<(i64, &str, Option<&str>)>,
) -> Result<()> {
    let update =
        sql("UPDATE codes SET redeemed_at_ms = ?, redeemed_by = ?, redemption = ? WHERE code = ?")
            .bind(redemption.map(|(at_ms, ..)| at_ms))
            .bind(redemption.map(|(_, operator, _)| operator))
            .bind(redemption.and_then(|(.., reference)| reference));
    transaction.execute(update.bind(code)).await.map(drop)
}
