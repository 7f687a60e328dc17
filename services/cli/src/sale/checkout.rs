//! The flags for a sale's checkout, which `create` and `edit` share.

use anyhow::{Context, bail};
use seckill_text::values;
use serde_json::{Value, json};

const OFF: &str = "off";

#[derive(clap::Args)]
#[command(next_help_heading = "Checkout")]
pub struct CheckoutArgs {
    /// Ask winners for a delivery address
    #[arg(long, value_name = "true|false", num_args = 0..=1)]
    #[arg(default_missing_value = "true", hide_possible_values = true)]
    address: Option<bool>,
    /// Where you deliver and for how much, such as DE,AT=4.90 or *=15 for all others; repeat it for each rate, or give off
    #[arg(long, value_name = "COUNTRIES=PRICE")]
    shipping: Vec<String>,
    /// The tax that prices include, or off
    #[arg(long, value_name = "PERCENT")]
    tax_included: Option<String>,
    /// The tax that is added to prices, or off
    #[arg(long, value_name = "PERCENT", conflicts_with = "tax_included")]
    tax_added: Option<String>,
    /// A question, with any of ;optional ;per-unit ;checkbox ;choices=A|B after it; repeat it for each, or give off
    #[arg(long, value_name = "KEY=LABEL")]
    question: Vec<String>,
    /// Have winners accept the terms at SECKILL_TERMS_URL
    #[arg(long, value_name = "true|false", num_args = 0..=1)]
    #[arg(default_missing_value = "true", hide_possible_values = true)]
    terms: Option<bool>,
}

impl CheckoutArgs {
    /// `None` if no flag is given. The API replaces a checkout whole, so what no flag names comes from `before`.
    pub fn edit(&self, before: &Value, currency: &str) -> anyhow::Result<Option<Value>> {
        let tax = |percent: &Option<String>, included| {
            percent.as_ref().map(|text| {
                json!((text != OFF).then(|| json!({ "percent": text, "included": included })))
            })
        };
        let shipping = list("--shipping", &self.shipping, |text| rate(text, currency))?;
        let changes = [
            ("address", self.address.map(Value::from)),
            ("shipping", shipping.or((self.address == Some(false)).then(|| json!([])))),
            ("tax", tax(&self.tax_included, true).or(tax(&self.tax_added, false))),
            ("questions", list("--question", &self.question, question)?),
            ("terms", self.terms.map(Value::from)),
        ];
        let mut checkout = None;
        for (name, value) in changes.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            checkout.get_or_insert_with(|| before.clone())[name] = value;
        }
        Ok(checkout)
    }
}

fn list(
    flag: &str,
    typed: &[String],
    read: impl Fn(&str) -> anyhow::Result<Value>,
) -> anyhow::Result<Option<Value>> {
    let each = typed
        .iter()
        .filter(|text| *text != OFF)
        .map(|text| read(text).with_context(|| format!("{flag} {text}")));
    (!typed.is_empty()).then(|| each.collect()).transpose()
}

fn rate(text: &str, currency: &str) -> anyhow::Result<Value> {
    let (countries, price) =
        text.split_once('=').context("write COUNTRIES=PRICE, like DE,AT=4.90")?;
    let countries: Vec<_> = countries.split([',', ' ']).filter(|code| !code.is_empty()).collect();
    Ok(json!({ "countries": countries, "price": values::amount(price, currency)? }))
}

fn question(text: &str) -> anyhow::Result<Value> {
    let mut parts = text.split(';').map(str::trim);
    let (key, label) =
        parts.next().and_then(|head| head.split_once('=')).context("write KEY=LABEL")?;
    let mut question = json!({ "key": key.trim(), "label": label.trim(), "required": true });
    for option in parts {
        match option.split_once('=').unwrap_or((option, "")) {
            ("optional", "") => question["required"] = false.into(),
            ("per-unit", "") => question["per_unit"] = true.into(),
            ("checkbox", "") => question["kind"] = "checkbox".into(),
            ("choices", list) => {
                (question["kind"], question["choices"]) =
                    ("choice".into(), list.split('|').collect())
            }
            _ => bail!("{option:?} is not optional, per-unit, checkbox or choices=A|B"),
        }
    }
    Ok(question)
}
