//! Uploaded codes that no order has yet. There is one for each unit that is available or held, so
//! an order that is paid always finds its codes.

use std::collections::BTreeSet;

use seckill_platform::database::{Row, Sql, sql};
use seckill_proto::{ChangeListRequest, CodeSource, MAX_CODE_BYTES, MAX_PAGE};

use crate::{
    catalog::{self, rules::MAX_STOCK},
    error::{Error, Result},
    ledger::LockedSale,
    require::{require, require_in},
};

fn spare(verb: &'static str, sale_id: i64, variant_id: i64) -> Sql {
    sql(verb)
        .push(" FROM codes WHERE sale_id = ? AND order_id IS NULL AND variant_id = ?")
        .bind(sale_id)
        .bind(variant_id)
}

pub async fn count(sale: &mut LockedSale, variant_id: i64) -> Result<i64> {
    let query = spare("SELECT COUNT(*) AS n", sale.id, variant_id);
    Ok(sale.transaction.fetch_one(query).await?.get("n")?)
}

pub(super) async fn take(
    sale: &mut LockedSale,
    variant_id: i64,
    count: usize,
) -> Result<Vec<String>> {
    let query = spare("SELECT code", sale.id, variant_id).push(" LIMIT ?").bind(count as i64);
    Ok(sale.transaction.fetch_as(query, |row| row.get("code")).await?)
}

/// The stock follows: each new code adds a unit, and each one that is removed takes one away.
pub async fn change(sale: &mut LockedSale, request: &ChangeListRequest) -> Result<()> {
    require(sale.rules.codes() == CodeSource::Uploaded, || {
        "list: this sale was not made with uploaded codes".into()
    })?;
    let fits = |code: &String| (1..=MAX_CODE_BYTES).contains(&code.len());
    require(request.values.iter().all(fits), || {
        format!("values: each must have 1 to {MAX_CODE_BYTES} bytes")
    })?;
    let mut listed = catalog::store::sale(&mut sale.transaction, sale.id).await?;
    catalog::require_stock_unfrozen(&listed)?;
    let variant_id = catalog::variant_of(&mut listed, request.variant_id)?.id;

    let codes: Vec<&str> =
        BTreeSet::from_iter(request.values.iter().map(String::as_str)).into_iter().collect();
    let stock = sale.stocks.get(variant_id);
    let mut added = 0;
    for page in codes.chunks(MAX_PAGE) {
        if request.remove {
            let delete = spare("DELETE", sale.id, variant_id).push(" AND code IN ");
            sale.transaction.execute(delete.list(page.iter().copied())).await?;
        } else {
            added += add(sale, variant_id, page).await?;
        }
    }
    let lacking = (stock.available + stock.held + added - count(sale, variant_id).await?).max(0);
    let total = stock.stock + added - lacking;
    require_in("stock", total, 0..=MAX_STOCK)?;
    if total == stock.stock { Ok(()) } else { sale.set_stock(variant_id, total) }
}

/// Passes over the codes that the variant has had before, and gives the number of the others.
async fn add(sale: &mut LockedSale, variant_id: i64, codes: &[&str]) -> Result<i64> {
    let query = sql("SELECT code, sale_id, variant_id FROM codes WHERE code IN ")
        .list(codes.iter().copied());
    let read = |row: &Row| Ok((row.get("code")?, (row.get("sale_id")?, row.get("variant_id")?)));
    let known: Vec<(String, (i64, i64))> = sale.transaction.fetch_as(query, read).await?;
    if let Some((code, (sale_id, other))) =
        known.iter().find(|(_, owner)| *owner != (sale.id, variant_id))
    {
        let detail = format!("values: {code} belongs to variant {other} of sale {sale_id}");
        return Err(Error::conflict("code_taken", detail));
    }
    let known: BTreeSet<&str> = known.iter().map(|(code, _)| code.as_str()).collect();
    let new = codes.iter().filter(|code| !known.contains(**code));
    let rows: Vec<_> = new.map(|&code| [code.into(), sale.id.into(), variant_id.into()]).collect();
    let added = rows.len() as i64;
    sale.transaction.insert("INSERT INTO codes (code, sale_id, variant_id)", rows).await?;
    Ok(added)
}
