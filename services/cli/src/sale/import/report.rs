//! The sales as the gateway understood them, a line for each row of the file.

use seckill_api::{SaleView, VariantView};
use seckill_text::{money, sale_sheet::Sale};
use serde_json::Value;

use crate::{
    output::{self, cell},
    sale::show::time,
};

const HEADER: [&str; 9] =
    ["row", "sale", "item", "variant", "price", "stock", "starts", "ends", "state"];

pub fn print(
    sales: &[Sale],
    mut created: Vec<Value>,
    dry_run: bool,
    as_json: bool,
) -> anyhow::Result<()> {
    if as_json {
        if dry_run {
            created.iter_mut().for_each(forget_ids);
        }
        return output::print_json(&created);
    }
    let created: Vec<SaleView> = output::read(&created.into())?;
    let lines = sales.iter().zip(&created).flat_map(|(sale, created)| {
        let variants = sale.rows.iter().zip(&created.variants);
        variants.map(move |(row, variant)| line(*row, created, variant, dry_run))
    });
    output::print_table(&HEADER, lines)?;
    let count = format!("{} sale{}", created.len(), if created.len() == 1 { "" } else { "s" });
    output::print(if dry_run {
        format!("\nThis was a dry run. Without --dry-run, it imports {count}.")
    } else {
        format!("\nImported {count}.")
    })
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
