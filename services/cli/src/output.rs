//! Tables for people and JSON for scripts.

use std::{
    fmt::Display,
    io::{self, Write},
};

use comfy_table::{Table, presets};
use seckill_text::money;
use serde::Serialize;
use serde_json::Value;

/// A reader that has had enough, as `head` does, is no error.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl Serialize) -> anyhow::Result<()> {
    print(serde_json::to_string_pretty(value)?)
}

pub fn print_table(
    header: &[&str],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> anyhow::Result<()> {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).add_rows(rows);
    if !header.is_empty() {
        table.set_header(header);
    }
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    print(table.trim_fmt())
}

/// A column for each of these fields.
pub(crate) fn print_fields(fields: &[&str], rows: &[Value]) -> anyhow::Result<()> {
    print_table(fields, rows.iter().map(|row| fields.iter().map(|name| cell(&row[name])).collect()))
}

/// The rows whole, or a table of these fields.
pub(crate) fn print_list(fields: &[&str], rows: &[Value], as_json: bool) -> anyhow::Result<()> {
    if as_json { print_json(&rows) } else { print_fields(fields, rows) }
}

/// In the `currency` of `owner`.
pub(crate) fn amount(owner: &Value, value: &Value) -> String {
    let currency = owner["currency"].as_str().unwrap_or_default();
    value.as_i64().map_or_else(|| cell(value), |amount| money::display(amount, currency))
}

/// Control characters are dropped, so that nobody's text can steer a terminal.
pub fn cell(value: &Value) -> String {
    match value {
        Value::Null => "-".to_owned(),
        Value::String(text) => text.replace(char::is_control, " "),
        other => other.to_string(),
    }
}
