//! The values of a list: one on each line, or one column of a table.

mod column;
mod kind;
#[cfg(test)]
mod tests;

use anyhow::ensure;
use seckill_domain::{ListKind, Understood, limits::MAX_LIST_CHANGE};

use self::kind::Kind;
use crate::{
    sheet::{
        FileOptions, Table,
        headings::{is_total, key},
        mistakes::Mistakes,
        rows::Row,
    },
    values::{
        address, cells,
        dates::{self, DateOrder},
        times,
    },
};

/// `column` is a heading or a letter.
pub fn read(
    file: &[u8],
    list: ListKind,
    options: &FileOptions,
    column: Option<&str>,
) -> anyhow::Result<(Vec<String>, Understood)> {
    let kind = Kind::of(list);
    // The other routes take JSON, and here it would become a value.
    let is_json =
        file.trim_ascii_start().starts_with(b"[") || file.trim_ascii_start().starts_with(b"{");
    ensure!(
        !is_json || serde_json::from_slice::<serde::de::IgnoredAny>(file).is_err(),
        "it is JSON: send one value on each line"
    );

    // One letter names a column by its place, whatever cell has that letter.
    let named = column.map(key).filter(|name| name.len() > 1);
    let score = |row: &Row| match row.filled().any(|cell| Some(key(cell)) == named) {
        true => usize::MAX,
        false => kind.header_score(row),
    };
    let (mut table, mut mistakes) = (Table::open(file, options, score)?, Mistakes::default());
    table.count_lines(&mut mistakes);
    column::doubt_lone_heading(&mut table);
    column::spread_one_line(&mut table, kind);
    let at = column::choose(&table, kind, column)?;
    let width = table.header.filled().count();
    let header_number = table.header.number;
    let is_data = |row: &Row| {
        let cell = row.cell(at);
        let is_count = cells::is_digits(cell) && cell.len() <= 6;
        if kind == Kind::Buyers && address::looks_like(cell) {
            true
        } else if row.number < header_number {
            let is_date = dates::date(&times::day_in(cell), Some(DateOrder::Dmy)).is_ok();
            row.filled().count() >= width
                && cell.contains(|it: char| it.is_ascii_digit())
                && !(is_count || is_date || cell.contains(' '))
        } else if is_total(cell) {
            // TOTAL alone in its row can be a code.
            kind == Kind::Codes
                && row.filled().count() == 1
                && cell.bytes().all(|it| it.is_ascii_uppercase())
        } else {
            !(cell.is_empty() || is_count && row.filled().next().is_some_and(is_total))
        }
    };
    table.sift(is_data, &mut mistakes);
    if width == 0
        || (width == 1 && column.is_none() && !kind.is_plain_heading(table.header.cell(at)))
    {
        column::settle_first_rows(&mut table, kind, at, &mut mistakes);
    }

    let values = values_of(&mut table, kind, at, &mut mistakes);
    ensure!(mistakes.is_empty(), mistakes);
    ensure!(!values.is_empty(), "the file has no values");
    ensure!(
        values.len() <= MAX_LIST_CHANGE,
        "the file has more than {MAX_LIST_CHANGE} values: upload it in parts"
    );
    let understood = table.understood(|index| index == at, values.iter().map(String::as_str));
    Ok((values, understood))
}

fn values_of(table: &mut Table, kind: Kind, at: usize, mistakes: &mut Mistakes) -> Vec<String> {
    let (heading, rows) = (table.header.cell(at), &table.rows);
    let most =
        |test: &dyn Fn(&Row) -> bool| rows.iter().filter(|row| test(row)).count() * 2 > rows.len();
    let has_addresses = kind == Kind::Buyers
        && (Kind::heads_addresses(heading) || most(&|row| address::looks_like(row.cell(at))));
    let has_spaces = !has_addresses
        && most(&|row| row.cell(at).contains(' '))
        && (kind == Kind::Codes || !heading.is_empty());
    let is_one_column = table.header.cells.is_empty() && most(&|row| row.filled().count() == 1);
    let (mut values, mut seen) = (Vec::new(), std::collections::HashSet::new());
    for row in rows {
        let cell = row.cell(at);
        if is_one_column && row.filled().count() > usize::from(!cell.is_empty()) {
            mistakes.in_row(
                row.number,
                "it has more cells than the others: write one value on each line",
            );
        } else if cell.is_empty() || cells::is_placeholder(cell) {
            table.skipped.in_row(row.number, "no value");
        } else if kind.is_plain_heading(cell)
            && (row.filled().count() > 1 || !cell.bytes().all(|it| it.is_ascii_uppercase()))
        {
            table.skipped.in_row(row.number, "the header again");
        } else {
            match kind.value(cell, has_addresses, has_spaces) {
                Ok(value) => {
                    if has_addresses
                        && !value.rsplit_once('@').is_some_and(|(_, domain)| domain.contains('.'))
                    {
                        table.notes.in_cell(
                            row.number,
                            at,
                            heading,
                            cell,
                            "this is no e-mail address, and counts as a buyer's id",
                        );
                    }
                    if !seen.insert(cell) {
                        table.notes.in_row(row.number, "it repeats a value, which counts once");
                    }
                    values.push(value);
                }
                Err(why) => mistakes.in_cell(row.number, at, heading, cell, why),
            }
        }
    }
    values
}
