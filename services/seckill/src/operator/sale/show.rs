//! Sales for people to read. Times are in each sale's own zone.

use chrono::DateTime;
use chrono_tz::Tz;
use serde_json::Value;

use crate::output::{amount, cell, print, print_json, print_table};

fn time(sale: &Value, field: &str) -> String {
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
