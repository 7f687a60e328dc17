//! The stock figures of a sale's variants.

use seckill_domain::{
    SaleId, VariantId,
    stocks::{Stock, Stocks},
};
use seckill_platform::database::{Connection, sql};

use crate::store::columns::Result;

pub async fn load(connection: &mut Connection, sale_id: SaleId) -> Result<Stocks> {
    let query =
        sql("SELECT variant_id, stock, available, held, withheld FROM stocks WHERE sale_id = ?");
    let mut stocks = Stocks::default();
    for row in connection.fetch_all(query.bind(sale_id.0)).await? {
        let variant_id = VariantId(row.get("variant_id")?);
        let stock = Stock {
            stock: row.get("stock")?,
            available: row.get("available")?,
            held: row.get("held")?,
        };
        stocks.by_variant.insert(variant_id, stock);
        if let units @ 1.. = row.get::<i64>("withheld")? {
            stocks.withheld.insert(variant_id, units);
        }
    }
    Ok(stocks)
}

/// Writes only those that have changed.
pub async fn save(
    transaction: &mut Connection,
    sale_id: SaleId,
    as_read: &Stocks,
    stocks: &Stocks,
) -> Result<()> {
    for (variant_id, stock) in &stocks.by_variant {
        let withheld = stocks.withheld.get(variant_id);
        if as_read.by_variant.get(variant_id) != Some(stock)
            || as_read.withheld.get(variant_id) != withheld
        {
            let update = sql("UPDATE stocks SET stock = ?, available = ?, held = ?, withheld = ?
                WHERE sale_id = ? AND variant_id = ?");
            let update = update.bind(stock.stock).bind(stock.available).bind(stock.held);
            let update = update.bind(withheld.copied().unwrap_or(0));
            transaction.execute(update.bind(sale_id.0).bind(variant_id.0)).await?;
        }
    }
    Ok(())
}
