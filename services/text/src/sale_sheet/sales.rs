//! Which rows form a sale, and the request for each.

use std::collections::HashMap;

use anyhow::ensure;
use chrono::{DateTime, Utc};
use seckill_domain::validation::MAX_PHOTOS;
use serde_json::{Value, json};

use super::{
    columns::{Column, Origin},
    options::Options,
    table::SaleTable,
    terms::{Reader, SALE_FIELDS, VARIANT_FIELDS},
};
use crate::sheet::{mistakes::Mistakes, rows::Row};

const MAX_HANDLE_CHARS: usize = 160;

pub struct Sale {
    /// The row numbers of its variants, in order.
    pub rows: Vec<usize>,
    pub request: Value,
}

impl Sale {
    pub(super) fn has_ended(&self, now: DateTime<Utc>) -> bool {
        let end =
            self.request["ends_at"].as_str().and_then(|text| text.parse::<DateTime<Utc>>().ok());
        end.is_some_and(|end| end <= now)
    }

    /// Says whether there were any.
    pub(super) fn drop_surplus_photos(&mut self) -> bool {
        let photos = self.request.pointer_mut("/item/photos").and_then(Value::as_array_mut);
        photos.is_some_and(|photos| photos.drain(MAX_PHOTOS.min(photos.len())..).count() > 0)
    }
}

pub fn read(
    table: &SaleTable,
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
    for row in &table.file.rows {
        if let Err(error) = check_is_sale(row) {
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
            table.origin == Origin::Own
                && !is_empty(Column::Variant)
                && is_empty(Column::Reference)
                && identity.iter().all(|column| agrees(reader, row, *column, first))
        });
        let key = match key(Column::Reference) {
            Value::Null if table.origin != Origin::Own => json!([table.cell(row, Column::Handle)]),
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

fn check_is_sale(row: &Row) -> anyhow::Result<()> {
    let has_number = row.filled().any(|cell| cell.contains(char::is_numeric));
    ensure!(has_number, "it has no price or stock: fill them in, or remove the row");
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
            table.blame(&table.file.header, Column::Currency, error, mistakes);
        }
        Err(error) => table.blame(first, Column::Currency, error, mistakes),
    }
    if let Ok(Some(zone)) = reader.zone(first) {
        request["time_zone"] = json!(zone.name());
    }
    if let Some(Value::Array(mut images)) = request.pointer_mut("/item/image_url").map(Value::take)
    {
        request["item"]["image_url"] = images.remove(0);
        if !images.is_empty() {
            request["item"]["photos"] = images.into();
        }
    }
    // With the start, so that the same product can go on sale again another day.
    if table.origin != Origin::Own && request["reference"].is_null() {
        let handle: String =
            table.cell(first, Column::Handle).chars().take(MAX_HANDLE_CHARS).collect();
        request["reference"] =
            json!(format!("{handle}@{}", request["starts_at"].as_str().unwrap_or_default()));
    }
    check_choices(reader, first, mistakes);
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
fn check_choices(reader: &Reader, first: &Row, mistakes: &mut Mistakes) {
    let table = reader.table;
    let is_filled = |column| {
        !table.cell(first, column).is_empty()
            || (column == Column::Duration && reader.options.duration.is_some())
    };
    for (usual, other) in [(Column::Name, Column::ItemId), (Column::Ends, Column::Duration)] {
        if !is_filled(usual) && !is_filled(other) {
            let column = if table.has(usual) { usual } else { other };
            let option = if usual == Column::Ends { ", or add --duration" } else { "" };
            table.blame(first, column, format!("it is empty: fill it in{option}"), mistakes);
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
