//! Which rows form a sale, and the request for each.

use std::collections::HashMap;

use crate::sheet::{mistakes::Mistakes, records::Row};
use anyhow::ensure;
use chrono::{DateTime, Utc};
use serde_json::{Value, json};

use super::{
    columns::{self, Column},
    options::Options,
    table::Table,
    terms::{Reader, SALE_FIELDS, VARIANT_FIELDS},
};

const TOTALS: [&str; 7] = ["total", "totals", "subtotal", "sum", "合计", "总计", "小计"];

pub struct Sale {
    /// The row numbers of its variants, in order.
    pub rows: Vec<usize>,
    pub request: Value,
}

pub fn read(
    table: &Table,
    options: &Options,
    now: DateTime<Utc>,
    mistakes: &mut Mistakes,
) -> Vec<Sale> {
    let reader = Reader::new(table, options, now);
    let groups = group(&reader, mistakes);
    groups.iter().filter_map(|rows| sale(&reader, rows, mistakes)).collect()
}

/// Rows are one sale if they have one reference or, without one, one item and one start. A
/// variant's row that leaves those out, as merged cells do, belongs to the sale above it.
fn group<'a>(reader: &Reader<'a>, mistakes: &mut Mistakes) -> Vec<Vec<&'a Row>> {
    let table = reader.table;
    let mut groups: Vec<Vec<&Row>> = Vec::new();
    let (mut by_key, mut latest) = (HashMap::new(), None::<usize>);
    for row in &table.rows {
        if let Err(error) = check_is_sale(table, row) {
            mistakes.in_row(row.number, error);
            continue;
        }
        let key = |column| {
            reader.value(row, column, row).unwrap_or_else(|_| json!(table.cell(row, column)))
        };
        let is_empty = |column| table.cell(row, column).is_empty();
        let identity = [Column::Name, Column::ItemId, Column::Starts];
        let above = latest.filter(|index| {
            let first = groups[*index][0];
            !is_empty(Column::Variant)
                && is_empty(Column::Reference)
                && identity.iter().all(|column| agrees(reader, row, *column, first))
        });
        let key = match key(Column::Reference) {
            Value::Null => json!(identity.map(key)),
            reference => reference,
        };
        let index = above.unwrap_or_else(|| *by_key.entry(key).or_insert(groups.len()));
        match groups.get_mut(index) {
            Some(rows) => rows.push(row),
            None => groups.push(vec![row]),
        }
        latest = Some(index);
    }
    groups
}

fn check_is_sale(table: &Table, row: &Row) -> anyhow::Result<()> {
    let has_number = row.filled().any(|cell| cell.contains(char::is_numeric));
    ensure!(has_number, "it has no price or stock: fill them in, or remove the row");
    // Sums under the price and the stock would otherwise make a fine variant.
    let is_total = table.cell(row, Column::Starts).is_empty()
        && row.filled().any(|cell| TOTALS.contains(&columns::key(cell).as_str()));
    ensure!(!is_total, "it looks like a row of totals: remove it");
    Ok(())
}

/// Whether a cell is empty or means what the one in the sale's first row does.
fn agrees(reader: &Reader, row: &Row, column: Column, first: &Row) -> bool {
    let cell = reader.table.cell(row, column);
    let value = |row| reader.value(row, column, first).ok();
    cell.is_empty()
        || cell == reader.table.cell(first, column)
        || value(row).is_some_and(|own| Some(own) == value(first))
}

fn sale(reader: &Reader, rows: &[&Row], mistakes: &mut Mistakes) -> Option<Sale> {
    let (table, (&first, others)) = (reader.table, rows.split_first()?);
    let mut request = reader.object(&SALE_FIELDS, first, first, mistakes);
    match reader.currency(first) {
        Ok(currency) => request["currency"] = json!(currency),
        // Said once, since one option mends every row.
        Err(error) if !table.has(Column::Currency) => {
            table.blame(&table.header, Column::Currency, error, mistakes);
        }
        Err(error) => table.blame(first, Column::Currency, error, mistakes),
    }
    if let Ok(Some(zone)) = reader.zone(first) {
        request["time_zone"] = json!(zone.name());
    }
    check_choices(table, first, mistakes);
    for row in others {
        check_belongs(reader, row, first, mistakes);
    }

    let mut variants: Vec<Value> = Vec::new();
    let mut names = HashMap::new();
    for row in rows {
        let variant = reader.object(&VARIANT_FIELDS, row, first, mistakes);
        if let Some(name) = variant["name"].as_str()
            && let Some(earlier) = names.insert(name.to_owned(), row.number)
        {
            let why = format!("row {earlier} has this variant too: rename or remove one");
            table.blame(row, Column::Variant, why, mistakes);
        }
        variants.push(variant);
    }
    match variants.as_slice() {
        [Value::Object(only)] if !only.contains_key("name") => {
            request.as_object_mut()?.extend(only.clone());
        }
        _ => request["variants"] = json!(variants),
    }
    Some(Sale { rows: rows.iter().map(|row| row.number).collect(), request })
}

/// A sale has a new item or an existing one, and an end or a duration.
fn check_choices(table: &Table, first: &Row, mistakes: &mut Mistakes) {
    let is_filled = |column| !table.cell(first, column).is_empty();
    for (usual, other) in [(Column::Name, Column::ItemId), (Column::Ends, Column::Duration)] {
        if !is_filled(usual) && !is_filled(other) {
            let column = if table.has(usual) { usual } else { other };
            table.blame(first, column, "it is empty: fill it in", mistakes);
        }
    }
    for column in [Column::Name, Column::Description, Column::ImageUrl] {
        if is_filled(Column::ItemId) && is_filled(column) {
            let why = "this is for a new item, but the row has an item id: empty one of them";
            table.blame(first, column, why, mistakes);
        }
    }
}

fn check_belongs(reader: &Reader, row: &Row, first: &Row, mistakes: &mut Mistakes) {
    let (table, number) = (reader.table, first.number);
    if [row, first].iter().any(|row| table.cell(row, Column::Variant).is_empty()) {
        let why = format!(
            "it is the same sale as row {number}: name a variant in both rows, \
             or give each its own reference"
        );
        return mistakes.in_row(row.number, why);
    }
    for (column, _) in SALE_FIELDS {
        if !agrees(reader, row, column, first) {
            let why = format!("row {number} starts this sale and differs: make them the same");
            table.blame(row, column, why, mistakes);
        }
    }
}
