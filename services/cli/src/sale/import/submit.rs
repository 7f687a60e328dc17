//! Sends the sales, and finds the cells that the gateway's refusals are about.

use anyhow::Context;
use seckill_platform::api_client::ApiClient;
use seckill_text::sheet::mistakes::Mistakes;
use serde_json::{Value, json};

use super::{
    columns::Column,
    sales::Sale,
    table::Table,
    terms::{SALE_FIELDS, VARIANT_FIELDS},
};

pub const MAX_SALES: usize = 1_000;
/// Each costs a request.
const MAX_REFUSALS: usize = 20;

/// The outer error is one that no row explains, such as a gateway that does not answer.
pub async fn submit(
    api: &ApiClient,
    table: &Table,
    sales: &[Sale],
    dry_run: bool,
) -> anyhow::Result<Result<Vec<Value>, Mistakes>> {
    let mut sales: Vec<&Sale> = sales.iter().collect();
    let mut refusal = match send(api, &sales, dry_run).await {
        Ok(created) => return Ok(Ok(created)),
        Err(error) => error,
    };
    // The gateway names one mistake at a time; dry runs of the other sales bring out the rest.
    let mut mistakes = Mistakes::default();
    for _ in 0..MAX_REFUSALS {
        let Some(index) = locate(&refusal.to_string(), table, &sales, &mut mistakes) else { break };
        sales.remove(index);
        if sales.is_empty() {
            break;
        }
        let Err(next) = send(api, &sales, true).await else { break };
        refusal = next;
    }
    if mistakes.is_empty() { Err(refusal) } else { Ok(Err(mistakes)) }
}

async fn send(api: &ApiClient, sales: &[&Sale], dry_run: bool) -> anyhow::Result<Vec<Value>> {
    let requests: Vec<&Value> = sales.iter().map(|sale| &sale.request).collect();
    let body = json!({ "sales": requests, "dry_run": dry_run });
    let answer = api.post("/admin/sales/import", &body).await?;
    answer["items"].as_array().cloned().context("the answer has no `items`")
}

/// `sales[2].stock` is 2 and `stock`.
fn indexed<'a>(path: &'a str, list: &str) -> Option<(usize, &'a str)> {
    let (index, rest) = path.strip_prefix(list)?.strip_prefix('[')?.split_once(']')?;
    Some((index.parse().ok()?, rest.trim_start_matches(['.', ':', ' '])))
}

/// Records a refusal such as `sales[2].variants[1].stock: …`, and gives the sale's index.
pub fn locate(
    refusal: &str,
    table: &Table,
    sales: &[&Sale],
    mistakes: &mut Mistakes,
) -> Option<usize> {
    let (index, rest) = indexed(refusal, "sales")?;
    let (variant, rest) = indexed(rest, "variants").unwrap_or((0, rest));
    let number = *sales.get(index)?.rows.get(variant)?;
    let row = table.rows.iter().find(|row| row.number == number)?;
    let (field, why) = rest.split_once(": ").unwrap_or_default();
    let columns = SALE_FIELDS.iter().chain(&VARIANT_FIELDS).filter(|(_, name)| *name == field);
    // Where two columns can give a field, the one that did.
    match columns.map(|(column, _)| *column).min_by_key(|each| table.cell(row, *each).is_empty()) {
        Some(Column::ItemId) if table.cell(row, Column::ItemId).ends_with("000") => {
            let hint = "a spreadsheet keeps only 15 digits, unless the column is formatted as text";
            table.blame(row, Column::ItemId, format!("{why}; {hint}"), mistakes);
        }
        Some(column) => table.blame(row, column, why, mistakes),
        None => mistakes.in_row(number, rest),
    }
    Some(index)
}
