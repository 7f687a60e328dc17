//! Editing, restocking, pausing and ending a sale. An order keeps the amount that it was bought at.

use seckill_domain::{
    Refusal, Sale, SaleChange, SaleId, Variant, VariantId,
    limits::MAX_STOCK,
    require::{require, require_in},
    validation,
};

use super::{call_off, campaigns, create_sales, edits, new_id::new_id};
use crate::{
    error::Result,
    ledger::{Ledger, LockedSale, mailboxes},
    store::{
        global::operator_log,
        sale::{codes, sales, variants},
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
            let (old, new) = (&before.terms, &sale.terms);
            if locked.is_called_off()
                && (old.starts_at_ms, old.ends_at_ms, &old.rules)
                    != (new.starts_at_ms, new.ends_at_ms, &new.rules)
            {
                return Err(Refusal::called_off().into());
            }
            campaigns::require_room(
                &mut locked.transaction,
                new.campaign_id.filter(|_| new.campaign_id != old.campaign_id),
            )
            .await?;
            let is_round_known = old.ends_at_ms.min(new.ends_at_ms) <= locked.now_ms;
            if new.rules.draws_from_beacon && old.ends_at_ms != new.ends_at_ms && is_round_known {
                let detail = "ends_at: it names the raffle's drand round, so it can only move within the future";
                return Err(Refusal::conflict("drawn", detail).into());
            }
            if new.rules.is_one_per_mailbox() && !old.rules.is_one_per_mailbox() {
                mailboxes::claim_for_earlier_buyers(&mut locked, &new.rules).await?;
            }
            // What was freed while a variant was off sale is for its waiting list first.
            for id in old.rules.off_sale.iter().filter(|id| !new.rules.off_sale.contains(id)) {
                locked.stocks.free_available(*id);
            }
            locked.header.rules.off_sale.clone_from(&new.rules.off_sale);
            "sale.edit"
        }
        SaleChange::AddVariant(variant) => {
            match add_variant(&mut locked, &mut sale, *variant).await? {
                Some(words) => {
                    detail = words;
                    "sale.add_variant"
                }
                None => return Ok(sale),
            }
        }
        SaleChange::CallOff(_) if locked.is_called_off() => return Ok(sale),
        SaleChange::CallOff(request) => {
            call_off::begin(&mut locked, &mut sale, request).await?;
            "sale.call_off"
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
            terms.end(locked.now_ms);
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

/// Gives the words for the operators' log, or `None` if the sale has this variant already.
async fn add_variant(
    locked: &mut LockedSale,
    sale: &mut Sale,
    mut new: Variant,
) -> Result<Option<String>> {
    new.item_id.take_if(|id| *id == sale.item.id);
    let offer = |it: &Variant| {
        (it.item_id, it.name.clone(), it.sku.clone(), it.price, it.list_price, it.stock)
    };
    if sale.variants.iter().any(|known| offer(known) == offer(&new)) {
        return Ok(None);
    }
    if locked.is_called_off() {
        return Err(Refusal::called_off().into());
    }
    validation::require_stock_unfrozen(sale)?;
    // Beside another, it needs a name to be chosen by.
    if let Some(at) =
        sale.variants.iter().position(|it| it.item_id == new.item_id && it.name.is_empty())
    {
        sale.variants[at].name = sale.item_of(&sale.variants[at]).name.clone();
    }
    validation::check_added_variant(sale, &new)?;
    create_sales::require_item(&mut locked.transaction, new.item_id).await?;
    new.id = VariantId(new_id());
    variants::insert(
        &mut locked.transaction,
        sale.id,
        sale.variants.len() as i64,
        std::slice::from_ref(&new),
    )
    .await?;
    locked.stocks.by_variant.insert(new.id, Default::default());
    locked.set_stock(new.id, new.stock)?;
    Ok(Some(format!("variant {}: {}, with a stock of {}", new.id, new.name, new.stock)))
}
