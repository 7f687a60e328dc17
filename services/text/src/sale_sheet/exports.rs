//! Shopify's and WooCommerce's product files, rewritten as rows of our own: one for each variant.

use std::collections::HashMap;

use chrono::{DateTime, TimeDelta, Utc};

use super::{
    columns::{Column, Origin},
    table::SaleTable,
};
use crate::{
    sheet::{mistakes::Mistakes, rows::Row},
    values::{
        cells::{self, is_digits},
        times,
    },
    zone::Zone,
};

/// What a variant's row takes from its product's.
const OF_THE_PRODUCT: [Column; 5] = [
    Column::Name,
    Column::Description,
    Column::ShortDescription,
    Column::Status,
    Column::Published,
];

/// A sale price that ended before `stale_before` loses its dates, so that the options count.
pub fn rewrite(
    table: &mut SaleTable,
    stale_before: Option<DateTime<Utc>>,
    mistakes: &mut Mistakes,
) {
    let rows = std::mem::take(&mut table.file.rows);
    let products = match table.origin {
        Origin::Own => return table.file.rows = rows,
        Origin::Shopify => by_handle(table, rows),
        Origin::WooCommerce => by_parent(table, rows, mistakes),
    };
    for (handle, rows) in products {
        let mut variants = variants_of(table, &handle, rows);
        for row in &mut variants {
            let end = |now| {
                times::time(table.cell(row, Column::Ends), Some(Zone::UTC), now)
                    .ok()
                    .filter(|end| now - *end > TimeDelta::days(1))
            };
            if stale_before.and_then(end).is_some() {
                table
                    .file
                    .notes
                    .in_row(row.number, "its dates in the shop have passed, so the options count");
                table.set(row, Column::Starts, "");
                table.set(row, Column::Ends, "");
            }
        }
        table.file.rows.extend(variants);
    }
}

fn by_handle(table: &SaleTable, rows: Vec<Row>) -> Vec<(String, Vec<Row>)> {
    let (mut products, mut places) = (Vec::<(String, Vec<Row>)>::new(), HashMap::new());
    for row in rows {
        let handle =
            cells::text(first_filled(table, &row, &[Column::Handle, Column::Name])).to_lowercase();
        let place = *places.entry(handle.clone()).or_insert(products.len());
        match products.get_mut(place) {
            Some((_, rows)) => rows.push(row),
            None => products.push((handle, vec![row])),
        }
    }
    products
}

fn first_filled<'a>(table: &SaleTable, row: &'a Row, columns: &[Column]) -> &'a str {
    columns
        .iter()
        .map(|column| table.cell(row, *column))
        .find(|cell| !cell.is_empty())
        .unwrap_or_default()
}

fn by_parent(
    table: &mut SaleTable,
    rows: Vec<Row>,
    mistakes: &mut Mistakes,
) -> Vec<(String, Vec<Row>)> {
    let (children, parents): (Vec<_>, Vec<_>) =
        rows.into_iter().partition(|row| !table.cell(row, Column::Parent).is_empty());
    let (mut products, mut places) = (Vec::new(), HashMap::new());
    for row in parents {
        if ["grouped", "external"].iter().any(|kind| table.cell(&row, Column::Kind).contains(kind))
        {
            table.file.skipped.in_row(row.number, "a grouped or an external product");
            continue;
        }
        for name in [
            format!("id:{}", table.cell(&row, Column::ShopId)),
            table.cell(&row, Column::Sku).into(),
        ] {
            places.insert(name, products.len());
        }
        products.push((
            first_filled(table, &row, &[Column::Sku, Column::ShopId, Column::Name]).to_owned(),
            vec![row],
        ));
    }
    for row in children {
        match places.get(table.cell(&row, Column::Parent)) {
            Some(place) => products[*place].1.push(row),
            None => table.blame(
                &row,
                Column::Parent,
                "the file has no such product: export it too",
                mistakes,
            ),
        }
    }
    products
}

fn options(table: &SaleTable, row: &Row, column: fn(u8) -> Column) -> String {
    let filled =
        (1..=9).map(|number| table.cell(row, column(number))).filter(|cell| !cell.is_empty());
    filled.collect::<Vec<_>>().join(" / ")
}

fn variants_of(table: &mut SaleTable, handle: &str, rows: Vec<Row>) -> Vec<Row> {
    let Some(product) = rows.first().cloned() else { return rows };
    let is_woo = table.origin == Origin::WooCommerce;
    let cells = [Column::ImageUrl, Column::VariantImage]
        .into_iter()
        .flat_map(|column| rows.iter().map(move |row| (row, column)));
    let images = cells.map(|(row, column)| table.cell(row, column)).collect::<Vec<_>>().join("\n");
    let has_variations = is_woo && rows.len() > 1;
    // Shopify has a row for each further picture, and WooCommerce one for the product above its variations.
    let is_variant = |row: &Row| match row.number == product.number {
        true => !has_variations,
        false => {
            is_woo
                || !first_filled(
                    table,
                    row,
                    &[Column::Price, Column::Stock, Column::OptionValue(1)],
                )
                .is_empty()
        }
    };
    let mut variants: Vec<Row> = rows.into_iter().filter(is_variant).collect();
    for (index, row) in variants.iter_mut().enumerate() {
        let name = match options(table, row, Column::OptionValue) {
            name if name == "Default Title" || (is_woo && !has_variations) => String::new(),
            name if name.is_empty() && has_variations => {
                table.cell(row, Column::Name).rsplit(" - ").next().unwrap_or_default().into()
            }
            name => name,
        };
        if has_variations && ["0", "-1"].contains(&table.cell(row, Column::Published)) {
            table
                .file
                .notes
                .in_row(row.number, "this variation is switched off in the shop, and was taken");
        }
        if has_variations
            && ["", "parent"].contains(&table.cell(row, Column::Stock))
            && !table.cell(&product, Column::Stock).is_empty()
        {
            table.file.notes.in_row(
                row.number,
                "in the shop it shares its product's stock, but here each variant has its own",
            );
        }
        for column in OF_THE_PRODUCT {
            let text = if index == 0 { table.cell(&product, column) } else { "" };
            table.set(row, column, text);
        }
        let label = if index == 0 && !name.is_empty() {
            options(table, &product, Column::OptionName)
        } else {
            String::new()
        };
        table.set(row, Column::VariantLabel, label);
        table.set(row, Column::Variant, name);
        table.set(row, Column::Handle, handle);
        table.set(row, Column::ImageUrl, if index == 0 { images.trim() } else { "" });
        tidy(table, row);
    }
    variants
}

/// The shops' own ways to write a value.
fn tidy(table: &mut SaleTable, row: &mut Row) {
    let html = first_filled(table, row, &[Column::Description, Column::ShortDescription])
        .replace("\\n", "\n");
    let text = if html.contains(['<', '&']) {
        nanohtml2text::html2text(&html).replace("\r\n", "\n")
    } else {
        html
    };
    table.set(row, Column::Description, text.trim());
    let [status, published] =
        [Column::Status, Column::Published].map(|it| table.cell(row, it).to_lowercase());
    let is_hidden =
        ["draft", "archived"].contains(&&*status) || ["false", "0", "-1"].contains(&&*published);
    if is_hidden || status == "unlisted" {
        table
            .file
            .notes
            .in_row(row.number, "the shop does not list it, and neither will this sale");
        table.set(row, Column::Visibility, if is_hidden { "draft" } else { "unlisted" });
    }
    if table.cell(row, Column::InStock) == "0" && table.cell(row, Column::Stock).is_empty() {
        table.set(row, Column::Stock, "0");
    }
    // The variations share their product's stock, which ours cannot.
    if table.cell(row, Column::Stock) == "parent" {
        table.set(row, Column::Stock, "");
    }
    if table.cell(row, Column::Stock).strip_prefix('-').is_some_and(is_digits) {
        table
            .file
            .notes
            .in_row(row.number, "the shop has sold more than it had, so the stock is 0");
        table.set(row, Column::Stock, "0");
    }
    let regular = table.cell(row, Column::ListPrice).to_owned();
    if table.origin == Origin::WooCommerce
        && table.cell(row, Column::Price).is_empty()
        && !regular.is_empty()
    {
        table
            .file
            .notes
            .in_row(row.number, "it has no sale price, and goes on sale at its regular price");
        table.set(row, Column::Price, regular);
        table.set(row, Column::ListPrice, "");
    } else if regular.trim_matches(['0', '.']).is_empty() {
        table.set(row, Column::ListPrice, "");
    }
    for (column, clock) in [(Column::Starts, "00:00:00"), (Column::Ends, "23:59:59")] {
        let cell = table.cell(row, column).to_owned();
        if table.origin == Origin::WooCommerce
            && times::day_in(&cell) == cell
            && cell.split(['-', '/', '.', ' ']).count() > 2
        {
            table.set(row, column, format!("{cell} {clock}"));
        }
    }
}
