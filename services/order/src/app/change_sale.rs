//! Editing, restocking, pausing and ending a sale. An order keeps the amount that it was bought at.

use seckill_domain::{
    Refusal, Sale, SaleChange, SaleId, VariantId,
    limits::MAX_STOCK,
    require::{require, require_in},
    validation,
};

use super::edits;
use crate::{
    error::Result,
    ledger::{Ledger, LockedSale},
    store::{
        global::operator_log,
        sale::{codes, sales},
    },
};

pub async fn change(
    ledger: &Ledger,
    operator: &str,
    sale_id: SaleId,
    change: SaleChange,
) -> Result<Sale> {
    let mut locked = ledger.lock(sale_id).await?;
    let mut sale = locked.as_stored().await?;
    let (before, mut detail) = (sale.clone(), String::new());
    let name = match change {
        SaleChange::Edit(edit) => {
            detail = edits::edit_sale(&mut sale, *edit)?;
            "sale.edit"
        }
        SaleChange::SetStock { variant_id, stock } => {
            detail = set_stock(&mut locked, &sale, variant_id, stock).await?;
            "sale.stock"
        }
        SaleChange::SetPaused(paused) => {
            sale.paused = paused;
            if paused { "sale.pause" } else { "sale.resume" }
        }
        SaleChange::Halt { seen_version } if sale.version > seen_version => return Ok(sale),
        SaleChange::Halt { seen_version } => {
            sales::halt(&mut locked.transaction, sale_id, seen_version).await?;
            sale.paused = true;
            "sale.halt"
        }
        SaleChange::EndNow => {
            let terms = &mut sale.terms;
            terms.ends_at_ms = terms.ends_at_ms.min(locked.now_ms);
            terms.starts_at_ms = terms.starts_at_ms.min(terms.ends_at_ms - 1);
            // Ending a raffle draws it. Whoever ends another sale wants no more orders.
            if sale.raffle.is_none() {
                terms.rules.waiting_list = false;
            }
            "sale.end"
        }
    };
    sales::update(&mut locked.transaction, &before, &sale, locked.now_ms).await?;
    let action = operator_log::action(operator, name, Some(sale_id), &detail);
    operator_log::add(&mut locked.transaction, vec![action]).await?;
    ledger.finish(locked).await?;
    let changed = sales::find(&mut ledger.database.snapshot().await?, sale_id).await?;
    Ok(changed.ok_or(Refusal::not_found("sale"))?)
}

/// Gives the words for the operators' log.
async fn set_stock(
    locked: &mut LockedSale,
    sale: &Sale,
    variant_id: Option<VariantId>,
    total: i64,
) -> Result<String> {
    require_in("stock", total, 0..=MAX_STOCK)?;
    validation::require_stock_unfrozen(sale)?;
    let variant = sale.chosen_variant(variant_id)?;
    locked.release_withheld()?;
    locked.set_stock(variant.id, total)?;

    let (stock, rules) = (locked.stocks.get(variant.id), &locked.header.rules);
    let unclaimed = rules.packet_total - locked.header.claimed;
    require(!rules.is_red_packet() || stock.available <= unclaimed, || {
        format!("stock: {unclaimed} minor units are left, and each share needs one")
    })?;
    if rules.has_uploaded_codes() {
        let spare = codes::count_spare(&mut locked.transaction, sale.id, variant.id).await?;
        require(stock.available + stock.held <= spare, || {
            format!("stock: {spare} codes are left, and each unit needs one; upload more")
        })?;
    }
    Ok(format!("stock of variant {}: {} to {total}", variant.id, variant.stock))
}
