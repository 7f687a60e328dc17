//! Applies an operator's edit, and puts what changed into words for the operators' log.

use seckill_domain::{
    CheckoutTerms, Item, ItemEdit, Refusal, Rules, Sale, SaleEdit, VariantEdit, validation,
};
use seckill_platform::clock;

/// Gives the words for the log. After a refusal, discard the item.
pub fn edit_item(item: &mut Item, edit: ItemEdit) -> Result<String, Refusal> {
    let mut edits = Edits(vec![format!("item {}", item.id)]);
    edits.set("name", &mut item.name, edit.name, String::clone);
    edits.set("description", &mut item.description, edit.description, |text| {
        format!("{} characters", text.chars().count())
    });
    edits.set("image_url", &mut item.image_url, emptied_to_none(edit.image_url), optional);
    edits.set("photos", &mut item.photos, edit.photos, |photos| photos.len().to_string());
    validation::check_item(item)?;
    Ok(edits.0.join("; "))
}

/// Gives the words for the log. After a refusal, discard the sale.
pub fn edit_sale(sale: &mut Sale, edit: SaleEdit) -> Result<String, Refusal> {
    let (terms, mut edits) = (&mut sale.terms, Edits::default());
    let window = (terms.starts_at_ms, terms.ends_at_ms);
    edits.set("visibility", &mut terms.visibility, edit.visibility, |each| each.name().into());
    edits.set("starts_at", &mut terms.starts_at_ms, edit.starts_at_ms, time);
    edits.set("ends_at", &mut terms.ends_at_ms, edit.ends_at_ms, time);
    edits.set("max_quantity", &mut terms.max_quantity, edit.max_quantity, i64::to_string);
    edits.set("pay_within_secs", &mut terms.pay_within_secs, edit.pay_within_secs, i64::to_string);
    edits.set("time_zone", &mut terms.time_zone, edit.time_zone, String::clone);
    edits.set("send_mail", &mut terms.send_mail, edit.send_mail, bool::to_string);
    let campaign_id = edit.campaign_id.map(|id| Some(id).filter(|id| id.0 != 0));
    edits.set("campaign_id", &mut terms.campaign_id, campaign_id, optional);
    let new_rules = edit.rules.map(|edit| validation::edited_rules(terms.rules.clone(), edit));
    edits.set("rules", &mut terms.rules, new_rules, describe);
    validation::check_terms(terms)?;
    let is_closed = sale.raffle.as_ref().is_some_and(|raffle| raffle.closed_at_ms.is_some());
    if is_closed && window != (terms.starts_at_ms, terms.ends_at_ms) {
        let detail = "ends_at: a raffle's window is fixed once its draw has begun";
        return Err(Refusal::conflict("drawn", detail));
    }

    for edit in edit.variants {
        edit_variant(sale, edit, &mut edits)?;
    }
    validation::check_variants(&sale.variants)?;
    validation::check_rules(&sale.terms, &sale.variants)?;
    Ok(edits.0.join("; "))
}

fn edit_variant(sale: &mut Sale, edit: VariantEdit, edits: &mut Edits) -> Result<(), Refusal> {
    let id = sale.chosen_variant(edit.id)?.id;
    if let Some(variant) = sale.variants.iter_mut().find(|variant| variant.id == id) {
        let field = |name| format!("{name} of variant {id}");
        edits.set(&field("name"), &mut variant.name, edit.name, String::clone);
        edits.set(&field("sku"), &mut variant.sku, emptied_to_none(edit.sku), optional);
        edits.set(&field("price"), &mut variant.price, edit.price, i64::to_string);
        edits.set(&field("list_price"), &mut variant.list_price, edit.list_price, optional);
    }
    let off_sale = &mut sale.terms.rules.off_sale;
    let mut is_on_sale = !off_sale.contains(&id);
    edits.set(&format!("on_sale of variant {id}"), &mut is_on_sale, edit.on_sale, bool::to_string);
    off_sale.retain(|each| *each != id);
    off_sale.extend((!is_on_sale).then_some(id));
    off_sale.sort();
    Ok(())
}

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

fn describe(rules: &Rules) -> String {
    let Rules { challenge_work, waiting_room, waiting_list, eligibility, .. } = rules.clone();
    let eligibility = eligibility.unwrap_or_default();
    let parts = [
        (challenge_work > 0).then(|| format!("challenge of {challenge_work}")),
        rules.has_captcha.then(|| "picture".into()),
        eligibility.one_per_mailbox.then(|| "one per mailbox".into()),
        waiting_room.map(|room| {
            format!("waiting room at {}/s and {} s", room.passes_per_sec, room.turn_secs)
        }),
        waiting_list.then(|| "waiting list".into()),
        eligibility.verified_email.then(|| "verified".into()),
        eligibility.account_before_ms.map(|ms| format!("accounts before {}", time(&ms))),
        eligibility.invited.then(|| "invited".into()),
        eligibility.claim.map(|claim| format!("claim {}={}", claim.name, claim.value)),
        eligibility.max_lapses.map(|most| format!("{most} lapses")),
        rules.has_markdown.then(|| "Markdown".into()),
        (!rules.variant_label.is_empty())
            .then(|| format!("variants called {}", rules.variant_label)),
        rules.checkout.as_ref().map(describe_checkout),
        rules.presale.map(|presale| format!("presale from {}", time(&presale.starts_at_ms))),
        rules
            .event
            .as_ref()
            .map(|event| format!("event at {}, {}", time(&event.starts_at_ms), event.venue)),
    ];
    format!("[{}]", parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

fn describe_checkout(checkout: &CheckoutTerms) -> String {
    let prices: Vec<_> = checkout.shipping.iter().map(|rate| rate.price.to_string()).collect();
    let parts = [
        checkout.address.then(|| "address".into()),
        (!prices.is_empty()).then(|| format!("shipping at {}", prices.join("/"))),
        checkout.tax.map(|tax| {
            format!("{}% tax {}", tax.percent(), if tax.included { "included" } else { "added" })
        }),
        (!checkout.questions.is_empty()).then(|| format!("{} questions", checkout.questions.len())),
        checkout.terms.then(|| "terms".into()),
    ];
    parts.into_iter().flatten().collect::<Vec<String>>().join(", ")
}

#[cfg(test)]
mod tests {
    use seckill_domain::{Raffle, SaleKind, Terms, Variant, VariantId};

    use super::*;

    fn sale() -> Sale {
        let terms = Terms {
            currency: "USD".into(),
            ends_at_ms: 1_000,
            max_quantity: 1,
            pay_within_secs: 900,
            time_zone: "UTC".into(),
            ..Terms::default()
        };
        let variant = Variant { id: VariantId(7), sku: Some("S".into()), ..Variant::default() };
        Sale { terms, variants: vec![variant], ..Sale::default() }
    }

    fn of_variant(edit: VariantEdit) -> SaleEdit {
        SaleEdit { variants: vec![edit], ..SaleEdit::default() }
    }

    #[test]
    fn the_log_names_only_what_changed() {
        let edit = SaleEdit {
            max_quantity: Some(2),
            pay_within_secs: Some(900),
            ..of_variant(VariantEdit { sku: Some(String::new()), ..VariantEdit::default() })
        };
        let words = edit_sale(&mut sale(), edit).unwrap();
        assert_eq!(words, "max_quantity: 1 to 2; sku of variant 7: S to none");
    }

    #[test]
    fn an_edited_sale_must_be_as_valid_as_a_new_one() {
        let priced =
            |price| of_variant(VariantEdit { price: Some(price), ..VariantEdit::default() });
        let mut red_packet = sale();
        red_packet.terms.rules.kind = SaleKind::RedPacket;
        for (mut sale, edit, field) in [
            (sale(), SaleEdit { ends_at_ms: Some(0), ..SaleEdit::default() }, "ends_at:"),
            (sale(), priced(-1), "price:"),
            (
                sale(),
                of_variant(VariantEdit { id: Some(VariantId(8)), ..Default::default() }),
                "variant_id:",
            ),
            (red_packet, priced(1), "kind:"),
        ] {
            let refusal = edit_sale(&mut sale, edit).unwrap_err();
            assert!(refusal.to_string().starts_with(field), "{refusal}");
        }
    }

    #[test]
    fn a_raffles_window_is_fixed_once_its_draw_has_begun() {
        let extend = |closed_at_ms| {
            let mut sale =
                Sale { raffle: Some(Raffle { closed_at_ms, ..Raffle::default() }), ..sale() };
            edit_sale(&mut sale, SaleEdit { ends_at_ms: Some(2_000), ..SaleEdit::default() })
        };
        assert!(extend(None).is_ok());
        assert_eq!(extend(Some(1_000)).unwrap_err().code(), "drawn");
    }
}
