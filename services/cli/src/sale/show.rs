//! Sales for people to read. Times are in each sale's own zone.

use std::time::Duration;

use seckill_api::{CheckoutView, EligibilityView, RaffleView, SaleView, Time, VariantView};
use seckill_text::{money, zone::Zone};
use serde_json::json;

use crate::output::{cell, print, print_table};

pub fn time(sale: &SaleView, time: Time) -> String {
    let zone = Zone::stored(&sale.time_zone);
    zone.local(time.0).format("%Y-%m-%d %H:%M:%S %:z").to_string()
}

fn amount(sale: &SaleView, amount: Option<i64>) -> String {
    cell(&amount.map(|amount| money::display(amount, &sale.currency)))
}

pub fn sales(sales: Vec<SaleView>) -> anyhow::Result<()> {
    if sales.is_empty() {
        return print("There is no sale yet. `seckill sale create --help` shows how to make one.");
    }
    let row = |sale: &SaleView| {
        vec![
            cell(&sale.id),
            cell(&sale.item.name),
            cell(&sale.state),
            amount(sale, Some(sale.price)),
            format!("{}/{}", sale.remaining, sale.stock),
            time(sale, sale.starts_at),
            cell(&sale.visibility),
        ]
    };
    print_table(
        &["id", "item", "state", "price", "left", "starts", "visibility"],
        sales.iter().map(row),
    )
}

pub fn sale(sale: SaleView) -> anyhow::Result<()> {
    let SaleView { remaining, stock, held, max_quantity, .. } = sale;
    let pay_within = Duration::from_secs(sale.pay_within_secs.try_into().unwrap_or(0));
    let pay_within = humantime::format_duration(pay_within);
    let facts = [
        ("sale", cell(&sale.id)),
        ("item", format!("{} ({})", cell(&sale.item.name), sale.item.id)),
        ("state", format!("{}, {}", cell(&sale.state), cell(&sale.visibility))),
        ("starts", format!("{} ({})", time(&sale, sale.starts_at), cell(&sale.time_zone))),
        ("ends", time(&sale, sale.ends_at)),
        ("units", format!("{remaining} of {stock} left, {held} held unpaid")),
        ("orders", format!("up to {max_quantity} each, to pay within {pay_within}")),
    ];
    let facts = facts.into_iter().chain(rule_facts(&sale));
    let facts =
        facts.chain(sale.rules.checkout.iter().flat_map(|terms| checkout_facts(&sale, terms)));
    print_table(&[], facts.map(|(name, value)| vec![name.to_owned(), value]))?;
    print("")?;
    let row = |variant: &VariantView| {
        vec![
            cell(&variant.id),
            cell(&name_of(&sale, variant)),
            cell(&variant.sku),
            amount(&sale, Some(variant.price)),
            amount(&sale, variant.list_price),
            format!("{}/{}", variant.remaining, variant.stock),
        ]
    };
    let header = ["variant", "name", "sku", "price", "list price", "left"];
    print_table(&header, sale.variants.iter().map(row))
}

/// In a drop, `Product/Variant`, which is also how a command names it.
fn name_of(sale: &SaleView, variant: &VariantView) -> String {
    let product = sale.items.iter().find(|item| item.id == variant.item_id).map(|item| &*item.name);
    let name = product.into_iter().chain([&*variant.name]).collect::<Vec<_>>().join("/");
    if variant.on_sale { name } else { format!("{name} (off sale)") }
}

/// Only for the rules that the sale has.
fn rule_facts(sale: &SaleView) -> impl Iterator<Item = (&'static str, String)> {
    let rules = &sale.rules;
    let raffle = |raffle: &RaffleView| match raffle.drawn_at {
        None => format!("{} entries; the seed's hash is {}", sale.entries, cell(&raffle.seed_hash)),
        Some(at) => format!("drawn at {} among {} tickets", cell(&at), cell(&raffle.tickets)),
    };
    let packet = |total| {
        let (total, unclaimed) = (amount(sale, Some(total)), amount(sale, sale.unclaimed));
        format!("{total}, of which {unclaimed} is unclaimed")
    };
    let room = rules.waiting_room.as_ref().map(|room| {
        format!("{} passes a second, turns of {} s", room.passes_per_sec, room.turn_secs)
    });
    let is_undrawn = sale.raffle.as_ref().is_some_and(|raffle| raffle.drawn_at.is_none());
    let list =
        if is_undrawn { "after the draw".into() } else { format!("{} waiting", sale.entries) };
    let facts = [
        ("called off", rules.called_off.as_ref().map(|it| cell(&it.message))),
        ("campaign", sale.campaign_id.as_ref().map(cell)),
        ("presale", rules.presale.map(|it| time(sale, it.starts_at))),
        (
            "event",
            rules
                .event
                .as_ref()
                .map(|it| format!("{}, {}", time(sale, it.starts_at), cell(&it.venue))),
        ),
        ("raffle", sale.raffle.as_ref().map(raffle)),
        (
            "drand",
            sale.raffle
                .as_ref()
                .and_then(|it| it.beacon.as_ref())
                .map(|it| format!("round {}, at {}", it.round, cell(&it.published_at))),
        ),
        ("red packet", rules.packet_total.map(packet)),
        ("codes", rules.codes.as_ref().map(cell)),
        (
            "challenge",
            rules.challenge.as_ref().map(|rule| {
                format!(
                    "{}work of {}",
                    if rule.is_image() { "a picture, or " } else { "" },
                    rule.work()
                )
            }),
        ),
        ("waiting room", room),
        ("waiting list", rules.waiting_list.then_some(list)),
        ("eligibility", rules.eligibility.as_ref().map(eligibility)),
    ];
    facts.into_iter().filter_map(|(name, words)| Some((name, words?)))
}

fn checkout_facts(sale: &SaleView, terms: &CheckoutView) -> Vec<(&'static str, String)> {
    let asked = [
        terms.address.then_some("a delivery address"),
        terms.terms.then_some("consent to the terms"),
    ];
    let asked = asked.into_iter().flatten().map(|what| ("asks for", what.into()));
    let questions = terms.questions.iter().map(|it| {
        let choices =
            (!it.choices.is_empty()).then(|| format!(";choices={}", it.choices.join("|")));
        let options = [
            (!it.required).then(|| ";optional".into()),
            it.per_unit.then(|| ";per-unit".into()),
            choices,
        ];
        (
            "question",
            cell(&format!(
                "{}={}{}",
                it.key,
                it.label,
                String::from_iter(options.into_iter().flatten())
            )),
        )
    });
    let rates = terms.shipping.iter().map(|it| {
        (
            "shipping",
            format!("{} to {}", amount(sale, Some(it.price)), cell(&it.countries.join(" "))),
        )
    });
    let tax = terms.tax.map(|tax| {
        (
            "tax",
            format!(
                "{}%, {}",
                cell(&json!(tax)["percent"]),
                if tax.included { "included" } else { "added" }
            ),
        )
    });
    asked.chain(questions).chain(rates).chain(tax).collect()
}

/// The rules that are set, under the API's names.
fn eligibility(rules: &EligibilityView) -> String {
    let rules = json!(rules);
    let all = rules.as_object().into_iter().flatten();
    let set = all.filter(|(_, rule)| !rule.is_null() && *rule != false);
    set.map(|(name, rule)| format!("{name} {}", cell(rule))).collect::<Vec<_>>().join(", ")
}
