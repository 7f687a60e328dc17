//! Tables for people and JSON for scripts.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
};

use anyhow::Context;
use comfy_table::{Table, presets};
use seckill_platform::api_client::{ApiClient, Method};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

/// These can move the cursor, or make a line read backwards.
fn steers(each: char) -> bool {
    let sets_direction = matches!(each, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    sets_direction || (each.is_control() && each != '\n')
}

/// Spells them as JSON does, so that JSON means the same afterwards.
pub fn harmless(text: &str) -> String {
    text.chars().fold(String::with_capacity(text.len()), |mut shown, each| {
        if steers(each) {
            shown.push_str(&format!("\\u{:04x}", u32::from(each)))
        } else {
            shown.push(each)
        }
        shown
    })
}

/// A reader that has had enough, as `head` does, is no error.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{}", harmless(&text.to_string())) {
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

/// An answer as it came, or as `for_people` shows it.
pub(crate) fn print_answer<T: DeserializeOwned>(
    answer: &Value,
    as_json: bool,
    for_people: impl FnOnce(T) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    if as_json { print_json(answer) } else { for_people(read(answer)?) }
}

pub(crate) fn read<T: DeserializeOwned>(answer: &Value) -> anyhow::Result<T> {
    T::deserialize(answer).context("the gateway's answer is not what this release expects")
}

pub(crate) async fn download(
    api: &ApiClient,
    path: &str,
    mut into: impl Write + IsTerminal,
) -> anyhow::Result<()> {
    let mut response = api.send(Method::GET, path, None).await?;
    if into.is_terminal() {
        let text = response.text().await.context("the export broke off")?;
        return print(text.replace("\r\n", "\n").trim_end());
    }
    while let Some(chunk) = response.chunk().await.context("the export broke off")? {
        match into.write_all(&chunk) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(()),
            written => written?,
        }
    }
    Ok(into.flush()?)
}

/// A value as JSON has it. Control and direction characters become spaces, so that nobody's text can steer a terminal.
pub fn cell(value: &impl Serialize) -> String {
    match serde_json::to_value(value).unwrap_or_default() {
        Value::Null => "-".to_owned(),
        Value::String(text) => text.replace(|each| each == '\n' || steers(each), " "),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use seckill_api::{Changed, Id};
    use serde_json::json;

    use super::*;

    #[test]
    fn a_cell_is_bare_and_has_no_control_characters() {
        let cells =
            [cell(&Id(7)), cell(&None::<Id>), cell(&"a\x1b[0m\nb"), cell(&json!({ "a": 1 }))];
        assert_eq!(cells, ["7", "-", "a [0m b", r#"{"a":1}"#]);
    }

    #[test]
    fn an_answer_that_lacks_a_field_is_an_error_and_not_a_blank() {
        let error = read::<Changed>(&json!({})).unwrap_err();
        assert!(format!("{error:#}").ends_with("expects: missing field `changed`"));
    }

    #[test]
    fn nothing_steers_a_terminal_and_json_keeps_its_meaning() {
        let text = "a\u{1b}[2J\u{9b}\u{202e}\u{2067}\r\nü";
        assert_eq!(cell(&text), "a [2J     ü");
        let json = harmless(&serde_json::to_string(text).unwrap());
        assert_eq!(json, r#""a\u001b[2J\u009b\u202e\u2067\r\nü""#);
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }
}
