//! The cells of one sale, as the fields of the API.

use anyhow::{Context, bail, ensure};
use chrono::{DateTime, TimeDelta, Utc};
use seckill_domain::validation;
use serde_json::{Value, json};

use super::{
    columns::Column,
    options::Options,
    table::{SaleTable, explain},
};
use crate::{
    sheet::{mistakes::Mistakes, rows::Row},
    values::{self, cells, currency, numbers::Numbers, times},
    zone::Zone,
};

/// The columns that describe a sale as a whole, with their fields in the request.
pub const SALE_FIELDS: [(Column, &str); 16] = [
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
    (Column::VariantLabel, "variant_label"),
];

pub const VARIANT_FIELDS: [(Column, &str); 5] = [
    (Column::Variant, "name"),
    (Column::Sku, "sku"),
    (Column::Price, "price"),
    (Column::ListPrice, "list_price"),
    (Column::Stock, "stock"),
];

pub struct Reader<'a> {
    pub table: &'a SaleTable,
    pub options: &'a Options,
    numbers: Numbers,
    now: DateTime<Utc>,
}

impl<'a> Reader<'a> {
    pub fn new(table: &'a SaleTable, options: &'a Options, now: DateTime<Utc>) -> Self {
        let columns = [Column::Price, Column::ListPrice].map(|column| table.index(column));
        let typed = |row: &'a Row| {
            columns.into_iter().flatten().filter(|at| !row.is_number(*at)).map(|at| row.cell(at))
        };
        let numbers = Numbers::new(
            options.decimal_mark,
            table.file.separator == Some(b';'),
            table.file.rows.iter().flat_map(typed),
        );
        Self { table, options, numbers, now }
    }

    fn numbers(&self, row: &Row, column: Column) -> Numbers {
        if self.table.index(column).is_some_and(|at| row.is_number(at)) {
            Numbers::EXACT
        } else {
            self.numbers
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

    pub fn zone(&self, first: &Row) -> anyhow::Result<Option<Zone>> {
        match self.table.cell(first, Column::TimeZone) {
            "" => Ok(Zone::parse(&self.table.unit(Column::Starts)).ok().or(self.options.tz)),
            cell => Zone::parse(cell).map(Some),
        }
    }

    fn instant(&self, cell: &str, first: &Row) -> anyhow::Result<DateTime<Utc>> {
        // A wrong zone is reported in its own cell.
        let zone = self.zone(first).unwrap_or(Some(Zone::UTC));
        times::time_in_order(cell, zone, self.options.date_order, self.now)
    }

    /// With the unit of a heading such as `Duration (min)`.
    fn duration(&self, cell: &str, column: Column) -> anyhow::Result<TimeDelta> {
        let is_bare = !cell.contains(|it: char| it.is_alphabetic() || it == ':');
        values::duration(&format!(
            "{cell} {}",
            if is_bare { self.table.unit(column) } else { String::new() }
        ))
    }

    fn start(&self, row: &Row, first: &Row) -> anyhow::Result<DateTime<Utc>> {
        match (self.table.cell(row, Column::Starts), &self.options.starts) {
            ("", Some(given)) => self
                .instant(given, first)
                .map_err(|error| anyhow::anyhow!("--starts: {}", explain(&error))),
            ("", None) => bail!("it is empty: fill it in, or add --starts"),
            (cell, _) => self.instant(cell, first),
        }
    }

    /// What the options give for an empty cell.
    fn usual(&self, row: &Row, column: Column, first: &Row) -> anyhow::Result<Value> {
        let has_end = !self.table.cell(row, Column::Ends).is_empty();
        Ok(match (column, self.options.duration) {
            (Column::Price, _) => bail!("it is empty: fill it in"),
            (Column::Stock, _) if self.options.update && self.options.stock.is_none() => {
                bail!("it is empty: fill it in")
            }
            (Column::Stock, _) => {
                json!(self.options.stock.context("it is empty: fill it in, or add --stock")?)
            }
            (Column::Starts, _) => json!(self.start(row, first)?),
            (Column::Duration, Some(duration)) if !has_end => {
                json!(
                    self.start(first, first)
                        .ok()
                        .map(|start| values::later(start, duration))
                        .transpose()?
                )
            }
            _ => Value::Null,
        })
    }

    /// A cell of the sale that starts in the row `first`. Null if it is empty, or if it depends
    /// on another cell that is wrong.
    pub fn value(&self, row: &Row, column: Column, first: &Row) -> anyhow::Result<Value> {
        let cell = self.table.cell(row, column);
        if cell.is_empty() {
            return self.usual(row, column, first);
        }
        cells::check_intact(cell)?;
        Ok(match column {
            Column::Name => {
                let is_id = cells::is_scientific(cell) || cells::is_digits(cell) && cell.len() > 15;
                ensure!(!is_id, "this looks like an id: put it in a column \"item id\"");
                json!(cells::text(cell))
            }
            Column::Description | Column::Variant | Column::VariantLabel => {
                json!(cells::text(cell))
            }
            Column::Reference | Column::Sku => json!(cells::code(cell)?),
            Column::ImageUrl => json!(images(cell)?),
            Column::ItemId => json!(id(cell)?),
            Column::Price | Column::ListPrice => {
                let Ok(currency) = self.currency(first) else { return Ok(Value::Null) };
                currency::check_sign(&self.table.unit(column), &currency)?;
                json!(self.numbers(row, column).amount(cell, &currency)?)
            }
            Column::Currency => json!(currency::parse(cell)?),
            Column::Stock | Column::MaxQuantity | Column::PayWithinSecs => {
                json!(self.numbers(row, column).count(cell)?)
            }
            Column::Starts => json!(self.instant(cell, first)?),
            Column::Ends | Column::Duration => self.end(cell, column, first)?,
            Column::TimeZone => json!(Zone::parse(cell)?.name()),
            Column::PayWithin => json!(self.duration(cell, column)?.num_seconds()),
            Column::Visibility => json!(visibility(cell)?),
            Column::SendMail => json!(cells::yes_or_no(cell)?),
            _ => Value::Null,
        })
    }

    fn end(&self, cell: &str, column: Column, first: &Row) -> anyhow::Result<Value> {
        let start = self.start(first, first).ok();
        let end = if column == Column::Ends {
            match Zone::parse(&self.table.unit(column)) {
                Ok(zone) => {
                    Some(times::time_in_order(cell, Some(zone), self.options.date_order, self.now)?)
                }
                Err(_) => Some(self.instant(cell, first)?),
            }
        } else {
            let duration = self.duration(cell, column)?;
            start.map(|start| values::later(start, duration)).transpose()?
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
                self.table.blame(row, column, explain(&error), mistakes);
            }
        }
        object
    }
}

/// At least one. An address can have a comma in it, but none that another address follows.
fn images(cell: &str) -> anyhow::Result<Vec<String>> {
    let lines = [",", ", ", ";", "; ", "|", " "].iter().fold(cell.to_owned(), |text, mark| {
        text.replace(&format!("{mark}http://"), "\nhttp://")
            .replace(&format!("{mark}https://"), "\nhttps://")
    });
    let mut seen = std::collections::HashSet::new();
    let all: Vec<_> = lines
        .lines()
        .map(str::trim)
        .filter(|it| !it.is_empty() && seen.insert(*it))
        .map(String::from)
        .collect();
    ensure!(
        !all.is_empty() && all.iter().all(|it| validation::check_address("", it).is_ok()),
        "must start with https://, http:// or /"
    );
    Ok(all)
}

fn id(cell: &str) -> anyhow::Result<&str> {
    let id = cells::code(cell)?;
    ensure!(cells::is_digits(id), "an id consists of digits");
    Ok(id)
}

fn visibility(cell: &str) -> anyhow::Result<&'static str> {
    Ok(match cells::narrow(cell).to_lowercase().as_str() {
        "public" | "公开" | "öffentlich" | "público" | "公開" => "public",
        "unlisted" | "仅链接" => "unlisted",
        "draft" | "草稿" | "entwurf" | "borrador" | "brouillon" | "下書き" => "draft",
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
