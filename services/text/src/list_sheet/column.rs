//! Which column holds the list, and where its values begin.

use std::collections::HashSet;

use anyhow::{Context, bail};

use super::kind::{Fit, Kind};
use crate::{
    sheet::{
        Table,
        headings::{is_total, key},
        mistakes::Mistakes,
        rows::{MAX_COLUMNS, Row, letters},
    },
    values::{address, remarks::quoted},
};

/// So many values show what a column holds.
const SAMPLE: usize = 200;
const MAX_TITLES: usize = 20;
const MAX_OFFERED: usize = 10;

fn sample(table: &Table, at: usize) -> Vec<&str> {
    let is_data = |row: &&Row| {
        row.number > table.header.number
            && row.cells != table.header.cells
            && !is_total(row.filled().next().unwrap_or_default())
    };
    let below = table.rows.iter().filter(is_data);
    below.map(|row| row.cell(at)).filter(|cell| !cell.is_empty()).take(SAMPLE).collect()
}

/// One is enough: a sparse column of addresses must not lose to the rows' numbers.
fn holds_addresses(table: &Table, at: usize) -> bool {
    sample(table, at).into_iter().any(address::looks_like)
}

/// Codes differ from each other, and are no phrases such as "10% off".
fn may_hold_codes(table: &Table, at: usize) -> bool {
    let cells = sample(table, at);
    let is_phrase = |cell: &&&str| {
        cell.contains('%') || (cell.contains(' ') && cell.contains(char::is_lowercase))
    };
    HashSet::<&&str>::from_iter(&cells).len() * 2 > cells.len()
        && cells.iter().filter(is_phrase).count() * 2 <= cells.len()
}

/// Addresses from a mail's "To" come on one line.
pub fn spread_one_line(table: &mut Table, kind: Kind) {
    if let [row] = table.rows.as_slice()
        && kind == Kind::Buyers
        && row.filled().all(address::looks_like)
    {
        table.rows = row
            .filled()
            .map(|cell| Row {
                cells: vec![cell.into()],
                width: 1,
                has_stray_quote: row.has_stray_quote,
                ..Row::numbered(row.number)
            })
            .collect();
    }
}

/// By the headings and the content together. If they leave a doubt, it asks.
pub fn choose(table: &Table, kind: Kind, named: Option<&str>) -> anyhow::Result<usize> {
    if let Some(name) = named {
        let by_heading = table.header.cells.iter().position(|cell| key(cell) == key(name));
        let by_letter =
            || (0..MAX_COLUMNS).find(|at| letters(*at).eq_ignore_ascii_case(name.trim()));
        return by_heading
            .or_else(by_letter)
            .with_context(|| format!("it has no column {}", quoted(name)));
    }
    let used = table.used_columns();
    let fit = |at: &usize| kind.fit(table.header.cell(*at));
    let headed = used.iter().copied().filter(|at| fit(at) > Fit::None);
    let narrow = table.rows.iter().filter(|row| row.filled().count() == 1).count();
    let mut candidates: Vec<usize> = match kind {
        _ if used.len() == 1 => used.clone(),
        Kind::Codes if table.header.filled().count() == 1 => headed.collect(),
        Kind::Codes if table.header.cells.is_empty() && narrow * 2 > table.rows.len() => {
            used.iter().copied().take(1).collect()
        }
        Kind::Codes => headed.filter(|at| may_hold_codes(table, *at)).collect(),
        Kind::Buyers => {
            let addresses: Vec<_> =
                used.iter().copied().filter(|at| holds_addresses(table, *at)).collect();
            let named: Vec<_> =
                addresses.iter().copied().filter(|at| fit(at) > Fit::Weak).collect();
            let heads_addresses = |at: &usize| Kind::heads_addresses(table.header.cell(*at));
            let is_alone = table.header.filled().count() == 1;
            let ids = headed.filter(|at| {
                is_alone
                    || !heads_addresses(at)
                        && (fit(at) > Fit::Weak || !used.iter().any(heads_addresses))
            });
            match (named.is_empty(), table.header.cells.is_empty() && narrow * 2 > table.rows.len())
            {
                (false, _) => named,
                (true, true) if addresses.len() != 1 => used.iter().copied().take(1).collect(),
                // Beside ids, addresses with an unknown heading may be somebody else's.
                (true, _) => used
                    .iter()
                    .copied()
                    .filter(|at| addresses.contains(at) || ids.clone().any(|id| id == *at))
                    .collect(),
            }
        }
    };
    let are_alike = candidates.iter().all(|at| fit(at) > Fit::None);
    let plainest =
        |at: &usize| (fit(at), ["email", "code"].contains(&&*key(table.header.cell(*at))));
    let best = candidates.iter().map(plainest).max();
    // "Coupon" may name the offer, and "Promo code" hold its codes.
    candidates.retain(|at| {
        !are_alike
            || Some(plainest(at)) == best
            || (kind == Kind::Codes && best.is_some_and(|(_, is_plain)| !is_plain))
    });
    if let [only] = candidates[..] {
        return Ok(only);
    }
    let offer = |at: &usize| {
        format!(
            "{} (such as {})",
            table.name_of(*at),
            quoted(sample(table, *at).first().unwrap_or(&""))
        )
    };
    let offers: Vec<_> = if candidates.is_empty() { &used } else { &candidates }
        .iter()
        .take(MAX_OFFERED)
        .map(offer)
        .collect();
    bail!("it is not clear which column to read: choose one of {} with --column", offers.join(", "))
}

/// What a value is made of: small letters, capitals, digits, spaces, an @ and other scripts.
fn make_up(cell: &str) -> [bool; 6] {
    let has = |test: fn(char) -> bool| cell.contains(test);
    [
        has(char::is_lowercase),
        has(char::is_uppercase),
        has(|it| it.is_ascii_digit()),
        has(char::is_whitespace),
        address::looks_like(cell),
        !cell.is_ascii(),
    ]
}

/// Without a known header, the first rows may be an unknown one, or titles.
pub fn settle_first_rows(table: &mut Table, kind: Kind, at: usize, mistakes: &mut Mistakes) {
    if !table.header.cells.is_empty() {
        return;
    }
    let titles = table
        .rows
        .iter()
        .take(MAX_TITLES)
        .position(|row| address::looks_like(row.cell(at)))
        .unwrap_or(0);
    let is_title = |row: &Row| {
        let [small, capital, digit, space, _, foreign] = make_up(row.cell(at));
        row.cell(at).is_empty()
            || space
            || (!digit && (foreign || (small && capital) || row.filled().count() > 1))
    };
    if kind == Kind::Buyers && titles > 0 && table.rows[..titles].iter().all(is_title) {
        for row in table.rows.drain(..titles) {
            table.skipped.in_row(
                row.number,
                format!(
                    "a title or a heading, {}",
                    quoted(row.filled().next().unwrap_or_default())
                ),
            );
        }
        return;
    }
    let cells = sample(table, at);
    let Some((first, rest)) = cells.split_first().filter(|(_, rest)| !rest.is_empty()) else {
        return;
    };
    let (own, others) = (make_up(first), rest.iter().map(|cell| make_up(cell)).collect::<Vec<_>>());
    let differs = |index: usize| others.iter().all(|other| other[index] != own[index]);
    let is_other_length = rest.len() > 2
        && rest.iter().all(|cell| cell.len() == rest[0].len())
        && first.len() != rest[0].len();
    let [_, _, has_digit, has_space, is_address, _] = own;
    let is_unlike = if is_address { differs(4) } else { is_other_length || (0..6).any(differs) };
    let Some(row) = table.rows.iter().find(|row| !row.cell(at).is_empty()).filter(|_| is_unlike)
    else {
        return;
    };
    let (number, first) = (row.number, row.cell(at).to_owned());
    if !is_address && (!has_digit || has_space) {
        let heading = if kind == Kind::Codes { "code" } else { "buyer" };
        let why = format!(
            "it is unlike the rest: if it is a heading, name it with --column, and otherwise put a line \"{heading}\" above it"
        );
        mistakes.in_cell(number, at, "", &first, why);
    } else {
        table.notes.in_cell(
            number,
            at,
            "",
            &first,
            "it is unlike the rest, and was taken as a value",
        );
    }
}
