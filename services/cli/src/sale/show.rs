//! Sales for people to read. Times are in each sale's own zone.

use chrono::DateTime;
use chrono_tz::Tz;
use serde_json::Value;

use crate::output::{amount, cell, print, print_json, print_table};

pub(super) fn time(sale: &Value, field: &str) -> String {
    let zone = sale["time_zone"].as_str().and_then(|name| name.parse().ok()).unwrap_or(Tz::UTC);
    match sale[field].as_str().map(DateTime::parse_from_rfc3339) {
        Some(Ok(time)) => time.with_timezone(&zone).format("%Y-%m-%d %H:%M:%S %:z").to_string(),
        _ => cell(&sale[field]),
    }
}

pub fn sales(sales: &[Value], as_json: bool) -> anyhow::Result<()> {
    if as_json {
        return print_json(&sales);
    }
    if sales.is_empty() {
        return print("There is no sale yet. `seckill sale create --help` shows how to make one.");
    }
    let row = |sale: &Value| {
        vec![
            cell(&sale["id"]),
            cell(&sale["item"]["name"]),
            cell(&sale["state"]),
            amount(sale, &sale["price"]),
            format!("{}/{}", sale["remaining"], sale["stock"]),
            time(sale, "starts_at"),
            cell(&sale["visibility"]),
        ]
    };
    print_table(
        &["id", "item", "state", "price", "left", "starts", "visibility"],
        sales.iter().map(row),
    )
}

pub fn sale(sale: &Value, as_json: bool) -> anyhow::Result<()> {
    if as_json {
        return print_json(sale);
    }
    let pay_within = std::time::Duration::from_secs(sale["pay_within_secs"].as_u64().unwrap_or(0));
    let facts = [
        ("sale", cell(&sale["id"])),
        ("item", format!("{} ({})", cell(&sale["item"]["name"]), cell(&sale["item"]["id"]))),
        ("state", format!("{}, {}", cell(&sale["state"]), cell(&sale["visibility"]))),
        ("starts", format!("{} ({})", time(sale, "starts_at"), cell(&sale["time_zone"]))),
        ("ends", time(sale, "ends_at")),
        (
            "units",
            format!(
                "{} of {} left, {} held unpaid",
                sale["remaining"], sale["stock"], sale["held"]
            ),
        ),
        (
            "orders",
            format!(
                "up to {} each, to pay within {}",
                sale["max_quantity"],
                humantime::format_duration(pay_within)
            ),
        ),
    ];
    let facts = facts.into_iter().chain(rule_facts(sale));
    print_table(&[], facts.map(|(name, value)| vec![name.to_owned(), value]))?;
    print("")?;
    let row = |variant: &Value| {
        vec![
            cell(&variant["id"]),
            cell(&variant["name"]),
            cell(&variant["sku"]),
            amount(sale, &variant["price"]),
            amount(sale, &variant["list_price"]),
            format!("{}/{}", variant["remaining"], variant["stock"]),
        ]
    };
    let variants = sale["variants"].as_array().into_iter().flatten();
    print_table(&["variant", "name", "sku", "price", "list price", "left"], variants.map(row))
}

/// Only for the rules that the sale has.
fn rule_facts(sale: &Value) -> impl Iterator<Item = (&'static str, String)> {
    let describe = |field: &str, words: &dyn Fn(&Value) -> String| {
        Some(&sale[field]).filter(|rule| !rule.is_null() && *rule != false).map(words)
    };
    let raffle = |raffle: &Value| match &raffle["drawn_at"] {
        Value::Null => format!(
            "{} entries; the seed's hash is {}",
            sale["entries"],
            cell(&raffle["seed_hash"])
        ),
        at => format!("drawn at {} among {} tickets", cell(at), raffle["tickets"]),
    };
    let eligibility = |rules: &Value| {
        let set = rules
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, rule)| !rule.is_null() && *rule != false);
        set.map(|(name, rule)| format!("{name} {}", cell(rule))).collect::<Vec<_>>().join(", ")
    };
    let packet = |total: &Value| {
        format!(
            "{}, of which {} is unclaimed",
            amount(sale, total),
            amount(sale, &sale["unclaimed"])
        )
    };
    let room = |room: &Value| {
        format!("{} passes a second, turns of {} s", room["passes_per_sec"], room["turn_secs"])
    };
    let is_undrawn = sale["raffle"].is_object() && sale["raffle"]["drawn_at"].is_null();
    let list = |_: &Value| {
        if is_undrawn { "after the draw".into() } else { format!("{} waiting", sale["entries"]) }
    };
    let facts = [
        ("raffle", describe("raffle", &raffle)),
        ("red packet", describe("packet_total", &packet)),
        ("codes", describe("codes", &cell)),
        ("challenge", describe("challenge", &|rule| format!("work of {}", rule["work"]))),
        ("waiting room", describe("waiting_room", &room)),
        ("waiting list", describe("waiting_list", &list)),
        ("eligibility", describe("eligibility", &eligibility)),
    ];
    facts.into_iter().filter_map(|(name, words)| Some((name, words?)))
}
