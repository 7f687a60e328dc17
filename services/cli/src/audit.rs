//! `seckill audit`.

use anyhow::ensure;
use async_trait::async_trait;
use seckill_api::PaymentTotals;
use seckill_platform::api_client::{ApiClient, text};
use seckill_text::money;
use serde_json::{Value, json};

use crate::{
    command::Command,
    output::{cell, print, print_json, print_table, read},
    paths::parse_id,
};

const FIGURES: [&str; 7] =
    ["sale_id", "stock", "available", "held", "sold", "queued", "gate_remaining"];

#[derive(clap::Args)]
pub struct Audit {
    /// The sale's id [default: every sale]
    #[arg(value_parser = parse_id)]
    sale: Option<String>,

    /// First rebuild the sale's gate from its log
    #[arg(long, requires = "sale")]
    repair: bool,

    /// Print JSON: one audit if a sale is named, else a list
    #[arg(long)]
    json: bool,
}

#[async_trait(?Send)]
impl Command for Audit {
    async fn run(self, api: &ApiClient) -> anyhow::Result<()> {
        let sales = match &self.sale {
            Some(id) => vec![json!({ "id": id })],
            None => api.list("/admin/sales").await?,
        };
        let mut audits = Vec::new();
        for sale in &sales {
            let path = format!("/admin/sales/{}", text(sale, "id")?);
            audits.push(if self.repair {
                api.post(&format!("{path}/repair"), &json!({})).await?
            } else {
                api.get(&format!("{path}/audit")).await?
            });
        }

        match (self.json, &self.sale) {
            (true, Some(_)) => print_json(&audits.first())?,
            (true, None) => print_json(&audits)?,
            (false, _) => print_audits(&audits)?,
        }
        let wrong = audits.iter().filter(|audit| audit["consistent"] != true).count();
        ensure!(wrong == 0, "the books of {wrong} of {} sales do not add up", audits.len());
        Ok(())
    }
}

/// They stay JSON, since the load tester's baseline has only some of the fields.
pub fn print_audits(audits: &[Value]) -> anyhow::Result<()> {
    let row = |audit: &Value| {
        let verdict = if audit["consistent"] == true { "consistent" } else { "INCONSISTENT" };
        FIGURES.iter().map(|name| cell(&audit[name])).chain([verdict.to_owned()]).collect()
    };
    print_table(&[&FIGURES[..], &["verdict"]].concat(), audits.iter().map(row))?;
    for audit in audits {
        for totals in audit["payments"].as_array().into_iter().flatten() {
            let PaymentTotals { currency, applied, refund_due, refunded } = read(totals)?;
            let [applied, owed, refunded] =
                [applied, refund_due, refunded].map(|amount| money::display(amount, &currency));
            print(format_args!(
                "sale {}: {applied} paid, {owed} owed back, {refunded} refunded",
                cell(&audit["sale_id"])
            ))?;
        }
        for problem in audit["problems"].as_array().into_iter().flatten() {
            print(format_args!("sale {}: {}", cell(&audit["sale_id"]), cell(problem)))?;
        }
    }
    Ok(())
}
