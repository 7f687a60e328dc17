//! Finds the cells that the gateway's refusals are about.

use super::{
    columns::Column,
    sales::Sale,
    table::SaleTable,
    terms::{SALE_FIELDS, VARIANT_FIELDS},
};
use crate::sheet::mistakes::Mistakes;

/// `sales[2].stock` is 2 and `stock`.
fn indexed<'a>(path: &'a str, list: &str) -> Option<(usize, &'a str)> {
    let (index, rest) = path.strip_prefix(list)?.strip_prefix('[')?.split_once(']')?;
    Some((index.parse().ok()?, rest.trim_start_matches(['.', ':', ' '])))
}

/// Records a refusal such as `sales[2].variants[1].stock: …`, and gives the sale's index.
pub fn locate(
    refusal: &str,
    table: &SaleTable,
    sales: &[&Sale],
    mistakes: &mut Mistakes,
) -> Option<usize> {
    let (index, rest) = indexed(refusal, "sales")?;
    let (variant, rest) = indexed(rest, "variants").unwrap_or((0, rest));
    let number = *sales.get(index)?.rows.get(variant)?;
    let row = table.file.rows.iter().find(|row| row.number == number)?;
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
