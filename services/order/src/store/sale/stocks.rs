//! The stock figures of a sale's variants.

use seckill_domain::{
    SaleId, VariantId,
    stocks::{Stock, Stocks},
};
use seckill_platform::database::{Connection, Row, sql};

use crate::store::columns::Result;

pub async fn load(connection: &mut Connection, sale_id: SaleId) -> Result<Stocks> {
    let query = sql("SELECT variant_id, stock, available, held FROM stocks WHERE sale_id = ?");
    let read = |row: &Row| {
        let stock = Stock {
            stock: row.get("stock")?,
            available: row.get("available")?,
            held: row.get("held")?,
        };
        Ok((VariantId(row.get("variant_id")?), stock))
    };
    Ok(connection.fetch_as(query.bind(sale_id.0), read).await?.into_iter().collect())
}

/// Writes only those that have changed.
pub async fn save(
    transaction: &mut Connection,
    sale_id: SaleId,
    as_read: &Stocks,
    stocks: &Stocks,
) -> Result<()> {
    for (variant_id, stock) in &stocks.by_variant {
        if as_read.by_variant.get(variant_id) != Some(stock) {
            let update = sql("UPDATE stocks SET stock = ?, available = ?, held = ?
                WHERE sale_id = ? AND variant_id = ?");
            let update = update.bind(stock.stock).bind(stock.available).bind(stock.held);
            transaction.execute(update.bind(sale_id.0).bind(variant_id.0)).await?;
        }
    }
    Ok(())
}
