//! Changes to items and sales. An order keeps the amount that it was bought at.

use seckill_platform::clock;
use seckill_proto::{
    ChangeSaleRequest, CodeSource, Item, Named, Rules, RulesEdit, Sale, SaleEdit, SetStock,
    UpdateItemRequest, Variant, change_sale_request::Kind,
};

use super::{restored, rules, sale_rules, store};
use crate::{
    codes,
    error::{Error, Result},
    ledger::{Ledger, LockedSale},
    operators,
    require::{require, require_in},
};

/// Sets fields, and remembers what changed for the operators' log.
#[derive(Default)]
struct Edits(Vec<String>);

impl Edits {
    fn set<T: PartialEq>(
        &mut self,
        name: &str,
        field: &mut T,
        value: Option<T>,
        show: fn(&T) -> String,
    ) {
        if let Some(value) = value.filter(|value| value != field) {
            self.0.push(format!("{name}: {} to {}", show(field), show(&value)));
            *field = value;
        }
    }
}

fn time(unix_ms: &i64) -> String {
    clock::to_datetime(*unix_ms).to_rfc3339()
}

fn optional<T: ToString>(value: &Option<T>) -> String {
    value.as_ref().map_or("none".into(), T::to_string)
}

fn emptied_to_none(text: Option<String>) -> Option<Option<String>> {
    text.map(|text| Some(text).filter(|text| !text.is_empty()))
}

pub async fn item(ledger: &Ledger, request: UpdateItemRequest) -> Result<Item> {
    let mut transaction = ledger.database.transaction().await?;
    let mut item =
        store::lock_item(&mut transaction, request.id).await?.ok_or(Error::NotFound("item"))?;
    let mut edits = Edits(vec![format!("item {}", item.id)]);
    edits.set("name", &mut item.name, request.name, String::clone);
    edits.set("description", &mut item.description, request.description, |text| {
        format!("{} characters", text.chars().count())
    });
    edits.set("image_url", &mut item.image_url, emptied_to_none(request.image_url), optional);
    rules::check_item(&item)?;
    store::update_item(&mut transaction, &item).await?;
    let action = operators::action(&request.operator, "item.edit", None, &edits.0.join("; "));
    operators::log(&mut transaction, vec![action]).await?;
    transaction.commit().await?;
    Ok(item)
}

pub async fn sale(ledger: &Ledger, request: ChangeSaleRequest) -> Result<Sale> {
    let mut locked = ledger.lock(request.sale_id).await?;
    let mut sale = store::sale(&mut locked.transaction, request.sale_id).await?;
    let (before, mut edits) = (sale.clone(), Edits::default());
    let name = match request.kind.ok_or_else(|| Error::Invalid("the change has no kind".into()))? {
        Kind::Edit(edit) => {
            apply_edit(&mut sale, edit, &mut edits)?;
            "sale.edit"
        }
        Kind::SetStock(change) => {
            set_stock(&mut locked, &mut sale, change, &mut edits).await?;
            "sale.stock"
        }
        Kind::SetPaused(paused) => {
            sale.paused = paused;
            if paused { "sale.pause" } else { "sale.resume" }
        }
        Kind::Halt(halt) if sale.version > halt.seen_version => return Ok(sale),
        Kind::Halt(halt) => {
            restored::halt(&mut locked.transaction, sale.id, halt.seen_version).await?;
            sale.paused = true;
            "sale.halt"
        }
        Kind::EndNow(_) => {
            let terms = sale.terms.get_or_insert_default();
            terms.ends_at_ms = terms.ends_at_ms.min(locked.now_ms);
            terms.starts_at_ms = terms.starts_at_ms.min(terms.ends_at_ms - 1);
            // Ending a raffle draws it. Whoever ends another sale wants no more orders.
            if sale.raffle.is_none() {
                let close = RulesEdit { waiting_list: Some(false), ..RulesEdit::default() };
                terms.rules = sale_rules::edited(terms.rules.take(), close);
            }
            "sale.end"
        }
    };
    store::update_sale(&mut locked.transaction, &before, &sale, locked.now_ms).await?;
    let action = operators::action(&request.operator, name, Some(sale.id), &edits.0.join("; "));
    operators::log(&mut locked.transaction, vec![action]).await?;
    ledger.finish(locked).await?;
    store::sale(&mut ledger.database.snapshot().await?, sale.id).await
}

pub fn variant_of(sale: &mut Sale, id: Option<i64>) -> Result<&mut Variant> {
    match (id, sale.variants.as_mut_slice()) {
        (None, [only]) => Ok(only),
        (None, _) => {
            Err(Error::Invalid("variant_id: this sale has several variants; name one".into()))
        }
        (Some(id), variants) => {
            let variant = variants.iter_mut().find(|variant| variant.id == id);
            variant
                .ok_or_else(|| Error::Invalid("variant_id: this sale has no such variant".into()))
        }
    }
}

/// A draw gives out the stock that it began with.
pub fn require_stock_unfrozen(sale: &Sale) -> Result<()> {
    match &sale.raffle {
        Some(raffle) if raffle.closed_at_ms.is_some() && raffle.drawn_at_ms.is_none() => Err(
            Error::conflict("drawing", "stock: the raffle is being drawn; try again afterwards"),
        ),
        _ => Ok(()),
    }
}

async fn set_stock(
    locked: &mut LockedSale,
    sale: &mut Sale,
    change: SetStock,
    edits: &mut Edits,
) -> Result<()> {
    require_in("stock", change.stock, 0..=rules::MAX_STOCK)?;
    require_stock_unfrozen(sale)?;
    let variant = variant_of(sale, change.variant_id)?;
    edits.0.push(format!("stock of variant {}: {} to {}", variant.id, variant.stock, change.stock));
    locked.set_stock(variant.id, change.stock)?;

    let stock = locked.stocks.get(variant.id);
    let unclaimed = locked.rules.packet_total - locked.claimed;
    require(!locked.rules.is_red_packet() || stock.available <= unclaimed, || {
        format!("stock: {unclaimed} minor units are left, and each share needs one")
    })?;
    if locked.rules.codes() == CodeSource::Uploaded {
        let spare = codes::count_spare(locked, variant.id).await?;
        require(stock.available + stock.held <= spare, || {
            format!("stock: {spare} codes are left, and each unit needs one; upload more")
        })?;
    }
    Ok(())
}

/// For the operators' log.
fn describe(rules: &Option<Rules>) -> String {
    let Rules { challenge_work, waiting_room, waiting_list, eligibility, .. } =
        rules.clone().unwrap_or_default();
    let eligibility = eligibility.unwrap_or_default();
    let parts = [
        (challenge_work > 0).then(|| format!("challenge of {challenge_work}")),
        waiting_room.map(|room| {
            format!("waiting room at {}/s and {} s", room.passes_per_sec, room.turn_secs)
        }),
        waiting_list.then(|| "waiting list".into()),
        eligibility.verified_email.then(|| "verified".into()),
        eligibility.account_before_ms.map(|ms| format!("accounts before {}", time(&ms))),
        eligibility.invited.then(|| "invited".into()),
        eligibility.claim.map(|claim| format!("claim {}={}", claim.name, claim.value)),
        eligibility.max_lapses.map(|most| format!("{most} lapses")),
    ];
    format!("[{}]", parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

fn apply_edit(sale: &mut Sale, edit: SaleEdit, edits: &mut Edits) -> Result<()> {
    let terms = sale.terms.get_or_insert_default();
    let window = (terms.starts_at_ms, terms.ends_at_ms);
    let mut visibility = terms.visibility();
    edits.set("visibility", &mut visibility, edit.visibility.map(|_| edit.visibility()), |each| {
        each.name().into()
    });
    terms.set_visibility(visibility);
    edits.set("starts_at", &mut terms.starts_at_ms, edit.starts_at_ms, time);
    edits.set("ends_at", &mut terms.ends_at_ms, edit.ends_at_ms, time);
    edits.set("max_quantity", &mut terms.max_quantity, edit.max_quantity, i64::to_string);
    edits.set("pay_within_secs", &mut terms.pay_within_secs, edit.pay_within_secs, i64::to_string);
    edits.set("time_zone", &mut terms.time_zone, edit.time_zone, String::clone);
    edits.set("send_mail", &mut terms.send_mail, edit.send_mail, bool::to_string);
    let new_rules = edit.rules.map(|edit| sale_rules::edited(terms.rules.clone(), edit));
    edits.set("rules", &mut terms.rules, new_rules, describe);
    rules::check_terms(terms)?;
    let terms = terms.clone();
    let is_closed = sale.raffle.as_ref().is_some_and(|raffle| raffle.closed_at_ms.is_some());
    if is_closed && window != (terms.starts_at_ms, terms.ends_at_ms) {
        return Err(Error::conflict(
            "drawn",
            "ends_at: a raffle's window is fixed once its draw has begun",
        ));
    }

    for edit in edit.variants {
        let variant = variant_of(sale, edit.id)?;
        let id = variant.id;
        let field = |name| format!("{name} of variant {id}");
        let list_price = if edit.clear_list_price { Some(None) } else { edit.list_price.map(Some) };
        edits.set(&field("name"), &mut variant.name, edit.name, String::clone);
        edits.set(&field("sku"), &mut variant.sku, emptied_to_none(edit.sku), optional);
        edits.set(&field("price"), &mut variant.price, edit.price, i64::to_string);
        edits.set(&field("list_price"), &mut variant.list_price, list_price, optional);
    }
    rules::check_variants(&sale.variants)?;
    sale_rules::check(&terms, &sale.variants)
}
