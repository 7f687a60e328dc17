//! From a won order to its money: details, providers, refunds and paper.

mod alipay;
mod details;
mod paper;
mod providers;
mod refunds;
mod stripe;

use serde_json::{Value, json};

/// A sale of tickets that are posted.
pub fn terms() -> Value {
    json!({
        "shipping": [{ "countries": ["DE", "AT"], "price": 490 }, { "countries": ["CH"], "price": 1500 }],
        "tax": { "percent": "19", "included": false },
        "questions": [
            { "key": "guest", "label": "Name on the ticket", "required": true, "per_unit": true },
            { "key": "meal", "label": "Meal", "kind": "choice", "choices": ["Fish", "Beans"] },
        ],
        "terms": true,
    })
}

/// For one unit of such a sale.
pub fn details(country: &str) -> Value {
    json!({
        "address": {
            "name": "=Änn <b>", "line1": "Weg 1", "postal_code": "01067", "city": "Dresden", "country": country,
        },
        "answers": { "guest": ["Bo"], "meal": "Fish" },
        "accept_terms": true,
    })
}

fn figures<const N: usize>(order: &Value, names: [&str; N]) -> [i64; N] {
    names.map(|name| order[name].as_i64().unwrap())
}

fn is_paid_back(order: &Value) -> bool {
    order["refund_due"] == 0 && order["transfers"].is_array()
}
