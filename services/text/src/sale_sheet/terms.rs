//! The cells of one sale, as the fields of the API.

use crate::{
    sheet::{cells, currency, mistakes::Mistakes, numbers::Numbers, records::Row, times},
    when,
};
use anyhow::{Context, bail, ensure};
use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use serde_json::{Value, json};

use super::{columns::Column, options::Options, table::Table};

/// The columns that describe a sale as a whole, with their fields in the request.
pub const SALE_FIELDS: [(Column, &str); 15] = [
    (Column::Reference, "reference"),
    (Column::Name, "item.name"),
    (Column::Description, "item.description"),
    (Column::ImageUrl, "item.image_url"),
    (Column::ItemId, "item_id"),
    (Column::Currency, "currency"),
    (Column::TimeZone, "time_zone"),
    (Column::Starts, "starts_at"),
    (Column::Ends, "ends_at"),
    (Column::Duration, "ends_at"),
    (Column::MaxQuantity, "max_quantity"),
    (Column::PayWithin, "pay_within_secs"),
    (Column::PayWithinSecs, "pay_within_secs"),
    (Column::Visibility, "visibility"),
    (Column::SendMail, "send_mail"),
];

pub const VARIANT_FIELDS: [(Column, &str); 5] = [
    (Column::Variant, "name"),
    (Column::Sku, "sku"),
    (Column::Price, "price"),
    (Column::ListPrice, "list_price"),
    (Column::Stock, "stock"),
];

pub struct Reader<'a> {
    pub table: &'a Table,
    options: &'a Options,
    numbers: Numbers,
    now: DateTime<Utc>,
}

impl<'a> Reader<'a> {
    pub fn new(table: &'a Table, options: &'a Options, now: DateTime<Utc>) -> Self {
        let prices = |row| [Column::Price, Column::ListPrice].map(|column| table.cell(row, column));
        let prices = table.rows.iter().flat_map(prices);
        Self {
            table,
            options,
            numbers: Numbers::new(options.decimal_mark, table.separator, prices),
            now,
        }
    }

    /// There is no default: prices in yuan must not go on sale as dollars.
    pub fn currency(&self, first: &Row) -> anyhow::Result<String> {
        match self.table.cell(first, Column::Currency) {
            "" => currency::parse(&self.table.unit(Column::Price))
                .ok()
                .or_else(|| self.options.currency.clone())
                .context("name it in a currency column, or add --currency"),
            cell => currency::parse(cell),
        }
    }

    pub fn zone(&self, first: &Row) -> anyhow::Result<Option<Tz>> {
        match self.table.cell(first, Column::TimeZone) {
            "" => Ok(self.options.tz),
            cell => cells::zone(cell).map(Some),
        }
    }

    fn instant(&self, cell: &str, first: &Row) -> anyhow::Result<DateTime<Utc>> {
        // A wrong zone is reported in its own cell.
        let zone = self.zone(first).unwrap_or(Some(Tz::UTC));
        times::instant(cell, zone, self.options.date_order, self.now)
    }

    /// A cell of the sale that starts in the row `first`. Null if it is empty, or if it depends
    /// on another cell that is wrong.
    pub fn value(&self, row: &Row, column: Column, first: &Row) -> anyhow::Result<Value> {
        let cell = self.table.cell(row, column);
        if cell.is_empty() {
            let is_required = matches!(column, Column::Price | Column::Stock | Column::Starts);
            ensure!(!is_required, "it is empty: fill it in");
            return Ok(Value::Null);
        }
        cells::check_intact(cell)?;
        Ok(match column {
            Column::Name => {
                let is_id = cells::is_scientific(cell) || cells::is_digits(cell) && cell.len() > 15;
                ensure!(!is_id, "this looks like an id: put it in a column \"item id\"");
                json!(cells::text(cell))
            }
            Column::Description | Column::Variant => json!(cells::text(cell)),
            Column::Reference | Column::Sku | Column::ImageUrl => json!(cells::code(cell)?),
            Column::ItemId => json!(id(cell)?),
            Column::Price | Column::ListPrice => {
                let Ok(currency) = self.currency(first) else { return Ok(Value::Null) };
                currency::check_sign(&self.table.unit(column), &currency)?;
                json!(self.numbers.amount(cell, &currency)?)
            }
            Column::Currency => json!(currency::parse(cell)?),
            Column::Stock | Column::MaxQuantity | Column::PayWithinSecs => {
                json!(self.numbers.count(cell)?)
            }
            Column::Starts => json!(self.instant(cell, first)?),
            Column::Ends | Column::Duration => self.end(cell, column, first)?,
            Column::TimeZone => json!(cells::zone(cell)?.name()),
            Column::PayWithin => json!(times::duration(cell)?.num_seconds()),
            Column::Visibility => json!(visibility(cell)?),
            Column::SendMail => json!(cells::yes_or_no(cell)?),
        })
    }

    fn end(&self, cell: &str, column: Column, first: &Row) -> anyhow::Result<Value> {
        let start = self.instant(self.table.cell(first, Column::Starts), first).ok();
        let end = if column == Column::Ends {
            Some(self.instant(cell, first)?)
        } else {
            let duration = times::duration(cell)?;
            start.map(|start| when::later(start, duration)).transpose()?
        };
        let is_in_order = start.zip(end).is_none_or(|(start, end)| start < end);
        ensure!(is_in_order, "the sale must end after it starts");
        Ok(json!(end))
    }

    /// An object of the filled cells among `fields`.
    pub fn object(
        &self,
        fields: &[(Column, &str)],
        row: &Row,
        first: &Row,
        mistakes: &mut Mistakes,
    ) -> Value {
        let mut object = json!({});
        for &(column, field) in fields {
            let value = self.value(row, column, first);
            if let Err(error) = value.and_then(|value| set(&mut object, field, value)) {
                self.table.blame(row, column, error, mistakes);
            }
        }
        object
    }
}

fn id(cell: &str) -> anyhow::Result<&str> {
    let id = cells::code(cell)?;
    ensure!(cells::is_digits(id), "an id consists of digits");
    Ok(id)
}

fn visibility(cell: &str) -> anyhow::Result<&'static str> {
    Ok(match cell.to_lowercase().as_str() {
        "public" | "公开" => "public",
        "unlisted" | "仅链接" => "unlisted",
        "draft" | "草稿" => "draft",
        _ => bail!("write public, unlisted or draft"),
    })
}

fn set(object: &mut Value, field: &str, value: Value) -> anyhow::Result<()> {
    if !value.is_null() {
        let place = field.split('.').fold(object, |object, name| &mut object[name]);
        ensure!(place.is_null() || *place == value, "another column says otherwise: empty one");
        *place = value;
    }
    Ok(())
}
