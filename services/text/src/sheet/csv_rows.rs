//! Text to rows of cells.

use anyhow::ensure;

use super::rows::{Budget, MAX_COLUMNS, Row};

const SEPARATORS: [u8; 4] = *b"\t;,|";
/// The separator shows in so much of the text.
const SAMPLE_BYTES: usize = 64 * 1024;
const SAMPLE_ROWS: usize = 60;
/// A spreadsheet may write out all of its empty columns. Each costs the CSV reader memory.
const MAX_WIDTH: usize = 16_384;

/// The rows that are not blank.
pub fn split(text: &str, separator: u8) -> anyhow::Result<Vec<Row>> {
    let (text, stray_quotes) = tidy(text, separator.into())?;
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut rows, mut budget, mut record) =
        (Vec::new(), Budget::default(), csv::StringRecord::new());
    for number in 1.. {
        if !reader.read_record(&mut record)? {
            break;
        }
        let line = record.position().map_or(number, |it| it.line() as usize);
        let has_stray_quote = stray_quotes.binary_search(&number).is_ok();
        let mut row = Row { number, line, width: record.len(), has_stray_quote, ..Row::default() };
        for (index, cell) in record.iter().enumerate() {
            budget.put(&mut row, index, cell, false)?;
        }
        let is_fence = row.cells.len() == 1 && row.cell(0).starts_with("```");
        if !(row.cells.is_empty() || is_fence || (number == 1 && declared(&text).is_some())) {
            rows.push(row);
        }
    }
    Ok(rows)
}

/// Excel's `sep=;`.
fn declared(text: &str) -> Option<u8> {
    match text.lines().next()?.trim_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', declared, ..] if declared.is_ascii() => {
            Some(*declared)
        }
        _ => None,
    }
}

/// The one that gives the best header or, without a header, splits most rows.
pub fn separator(text: &str, score: impl Fn(&Row) -> usize) -> u8 {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let merit = |separator: &u8| {
        let mut rows = split(sample, *separator).unwrap_or_default();
        rows.truncate(SAMPLE_ROWS);
        let header = rows
            .iter()
            .map(|row| (score(row), row.width > 1))
            .max()
            .filter(|(score, _)| *score > 0);
        // Ids such as auth0|17 have a bar in them.
        let wide = rows.iter().filter(|row| row.width > 1 && *separator != b'|').count();
        let splits_most = header.is_none() && wide * 2 >= rows.len();
        (header, if splits_most { wide } else { 0 }, *separator == b',')
    };
    declared(text).or_else(|| SEPARATORS.into_iter().max_by_key(merit)).unwrap_or(b',')
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    CellStart,
    Plain,
    Quoted,
    /// The cell's end, unless a second mark follows.
    AfterQuote,
    Closed,
}

/// Makes up for three habits of the CSV reader: it does not count blank lines, it takes a quoted
/// cell after a space for plain text, and it lets a stray quotation mark swallow the rows below.
/// Also gives the rows that have such a mark.
fn tidy(text: &str, separator: char) -> anyhow::Result<(String, Vec<usize>)> {
    let (mut tidy, mut stray_quotes) = (String::with_capacity(text.len()), Vec::new());
    let (mut place, mut row, mut width, mut has_lines) = (Place::CellStart, 1, 0, false);
    for letter in text.chars() {
        has_lines = place != Place::CellStart && (has_lines || letter == '\n');
        place = match (place, letter) {
            (Place::Quoted, '"') => Place::AfterQuote,
            (Place::Quoted, _) | (Place::CellStart | Place::AfterQuote, '"') => Place::Quoted,
            (_, '\n') => {
                if place == Place::CellStart {
                    tidy.push(' ');
                }
                (row, width) = (row + 1, 0);
                Place::CellStart
            }
            _ if letter == separator => {
                width += 1;
                ensure!(
                    width <= MAX_WIDTH,
                    "row {row} has more than {MAX_COLUMNS} columns: remove those that are not needed"
                );
                Place::CellStart
            }
            (Place::CellStart, ' ') => continue,
            (Place::AfterQuote | Place::Closed, ' ') => Place::Closed,
            // "Doe, Ann" <ann@example.com>
            (Place::AfterQuote | Place::Closed, '<') if !has_lines => Place::Plain,
            (Place::AfterQuote | Place::Closed, _) => {
                stray_quotes.push(row);
                Place::Plain
            }
            (Place::CellStart | Place::Plain, _) => Place::Plain,
        };
        tidy.push(letter);
    }
    if place == Place::Quoted {
        stray_quotes.push(row);
    }
    Ok((tidy, stray_quotes))
}
