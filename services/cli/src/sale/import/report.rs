//! The sales as the gateway understood them, a line for each row of the file.

use seckill_api::{Imported, SaleView, UnderstoodView, VariantView};
use seckill_text::{
    money,
    sale_sheet::{Sale, SaleSheet},
};
use serde_json::Value;

use crate::{
    output::{self, cell},
    sale::show::time,
};

const HEADER: [&str; 9] =
    ["row", "sale", "item", "variant", "price", "stock", "starts", "ends", "state"];

pub fn print(
    sheet: &SaleSheet,
    mut answer: Value,
    dry_run: bool,
    as_json: bool,
) -> anyhow::Result<()> {
    if as_json {
        if dry_run {
            forget_ids(&mut answer);
        }
        // The output is an array, so what deserves a look goes with its first sale.
        let read = UnderstoodView::from(sheet.understood.clone());
        if (read.encoding.is_some()
            || [&read.skipped, &read.skipped_columns, &read.notes].iter().any(|it| !it.is_empty()))
            && let Some(first) = answer.pointer_mut("/items/0")
        {
            first["understood"] = serde_json::to_value(read)?;
        }
        return output::print_json(&answer["items"]);
    }
    let sales = &sheet.sales;
    let imported: Imported = output::read(&answer)?;
    let mut lines = Vec::new();
    for (sale, view) in sales.iter().zip(&imported.items) {
        for (index, row) in sale.rows.iter().enumerate() {
            let name = sale.request["variants"][index]["name"].as_str().unwrap_or_default();
            lines.extend(
                view.variants
                    .iter()
                    .find(|it| it.name == name)
                    .map(|variant| line(*row, view, variant, dry_run)),
            );
        }
    }
    output::print_table(&HEADER, lines)?;
    output::print("")?;
    if dry_run {
        print_changes(sales, &imported)?;
    }
    let Imported { items, new, changed, same, .. } = imported;
    let count = format!("{} sale{}", items.len(), if items.len() == 1 { "" } else { "s" });
    output::print(format_args!("New: {new}. Changed: {changed}. The same: {same}."))?;
    output::print(match dry_run {
        true => format!("This was a dry run. Without --dry-run, it imports {count}."),
        false => format!("Imported {count}."),
    })
}

pub fn print_changes(sales: &[Sale], imported: &Imported) -> anyhow::Result<()> {
    if imported.changes.is_empty() {
        return Ok(());
    }
    let lines = imported.changes.iter().map(|change| {
        let row = sales.get(change.index).and_then(|sale| sale.rows.first());
        let item = imported.items.get(change.index).map(|sale| &sale.item.name);
        vec![
            cell(&row),
            cell(&item),
            cell(&change.variant),
            cell(&change.field),
            cell(&change.from),
            cell(&change.to),
        ]
    });
    output::print_table(&["row", "item", "variant", "field", "from", "to"], lines)?;
    output::print("")
}

/// A dry run's ids name nothing, and a script must not keep them.
fn forget_ids(value: &mut Value) {
    match value {
        Value::Array(values) => values.iter_mut().for_each(forget_ids),
        Value::Object(fields) => {
            fields.entry("id").and_modify(|id| *id = Value::Null);
            fields.values_mut().for_each(forget_ids);
        }
        _ => {}
    }
}

fn line(row: usize, sale: &SaleView, variant: &VariantView, dry_run: bool) -> Vec<String> {
    vec![
        row.to_string(),
        cell(&(!dry_run).then_some(sale.id)),
        cell(&sale.item.name),
        cell(&variant.name),
        money::display(variant.price, &sale.currency),
        cell(&variant.stock),
        time(sale, sale.starts_at),
        time(sale, sale.ends_at),
        cell(&sale.state),
    ]
}
