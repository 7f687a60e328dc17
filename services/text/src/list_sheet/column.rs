//! Which column holds the list, and where its values begin.

use std::collections::HashSet;

use anyhow::{Context, bail, ensure};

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

/// The first values of each column.
struct Samples<'a>(Vec<Vec<&'a str>>);

impl<'a> Samples<'a> {
    fn of(table: &'a Table) -> Self {
        let mut columns = vec![Vec::new(); MAX_COLUMNS];
        let is_data = |row: &&Row| {
            row.number > table.header.number
                && row.cells != table.header.cells
                && !is_total(row.filled().next().unwrap_or_default())
        };
        for row in table.rows.iter().filter(is_data) {
            let wanting = columns
                .iter_mut()
                .zip(&row.cells)
                .filter(|(column, cell)| column.len() < SAMPLE && !cell.is_empty());
            wanting.for_each(|(column, cell)| column.push(cell.as_str()));
        }
        Self(columns)
    }

    fn at(&self, at: usize) -> &[&'a str] {
        self.0.get(at).map_or(&[], Vec::as_slice)
    }

    /// One is enough: a sparse column of addresses must not lose to the rows' numbers.
    fn has_addresses(&self, at: usize) -> bool {
        self.at(at).iter().any(|cell| address::looks_like(cell))
    }

    /// Codes differ from each other, and are no phrases such as "10% off".
    fn may_be_codes(&self, at: usize) -> bool {
        let cells = self.at(at);
        let is_phrase = |cell: &&&str| {
            cell.contains('%') || (cell.contains(' ') && cell.contains(char::is_lowercase))
        };
        HashSet::<&&str>::from_iter(cells).len() * 2 > cells.len()
            && cells.iter().filter(is_phrase).count() * 2 <= cells.len()
    }
}

/// "Vouchers", above rows that all have several cells, is a title.
pub fn doubt_lone_heading(table: &mut Table) {
    let mut below =
        table.rows.iter().filter(|row| row.number > table.header.number).take(SAMPLE).peekable();
    if table.header.filled().count() == 1
        && below.peek().is_some()
        && below.all(|row| row.filled().count() > 1)
    {
        table.header = Row::default();
    }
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
    let (used, samples) = (table.used_columns(), Samples::of(table));
    ensure!(used.iter().any(|at| !samples.at(*at).is_empty()), "the file has no values");
    let fit = |at: &usize| kind.fit(table.header.cell(*at));
    let heads_addresses = |at: &usize| Kind::heads_addresses(table.header.cell(*at));
    let those =
        |test: &dyn Fn(&usize) -> bool| used.iter().copied().filter(test).collect::<Vec<_>>();
    let is_one_per_line = table.header.cells.is_empty()
        && table.rows.iter().filter(|row| row.filled().count() == 1).count() * 2 > table.rows.len();
    let with_addresses = those(&|at| kind == Kind::Buyers && samples.has_addresses(*at));
    let mut candidates = match kind {
        _ if used.len() == 1 || (is_one_per_line && with_addresses.len() != 1) => {
            used.iter().copied().take(1).collect()
        }
        _ if table.header.filled().count() == 1 => those(&|at| fit(at) > Fit::None),
        Kind::Codes => those(&|at| fit(at) > Fit::None && samples.may_be_codes(*at)),
        Kind::Buyers if with_addresses.iter().any(|at| fit(at) > Fit::Weak) => {
            those(&|at| fit(at) > Fit::Weak && samples.has_addresses(*at))
        }
        // Beside ids, addresses with an unknown heading may be somebody else's.
        Kind::Buyers => {
            let least = if used.iter().any(heads_addresses) { Fit::Partly } else { Fit::Weak };
            those(&|at| samples.has_addresses(*at) || (fit(at) >= least && !heads_addresses(at)))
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
            quoted(samples.at(*at).first().unwrap_or(&""))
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
            || kind.fit(row.cell(at)) > Fit::None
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
    let cells = Samples::of(table).at(at).to_vec();
    let Some((first, rest)) = cells.split_first().filter(|(_, rest)| !rest.is_empty()) else {
        return;
    };
    let (own, others) = (make_up(first), rest.iter().map(|cell| make_up(cell)).collect::<Vec<_>>());
    let differs = |index: usize| others.iter().all(|other| other[index] != own[index]);
    let length = rest
        .first()
        .map(|cell| cell.len())
        .filter(|length| rest.iter().all(|cell| cell.len() == *length));
    let is_other_length = rest.len() > 1 && length.is_some_and(|length| length != first.len());
    // A random code can happen to have no digit.
    let is_by_chance = |index| {
        index == 2
            && length == Some(first.len())
            && first.len() > 5
            && rest.iter().any(|cell| cell.contains(char::is_alphabetic))
    };
    let [_, _, has_digit, has_space, is_address, _] = own;
    let is_unlike = if is_address {
        differs(4)
    } else {
        is_other_length || (0..6).any(|index| differs(index) && !is_by_chance(index))
    };
    let Some(row) = table.rows.iter().find(|row| !row.cell(at).is_empty()).filter(|_| is_unlike)
    else {
        return;
    };
    let (number, first) = (row.number, row.cell(at).to_owned());
    // One other value is little evidence against a word in small letters, if it has some too.
    let may_be_value = first.bytes().all(|it| it.is_ascii_lowercase())
        && matches!(others[..], [[true, .., false, _]]);
    if !is_address && !may_be_value && (!has_digit || has_space) {
        let heading = if kind == Kind::Codes { "code" } else { "buyer" };
        let why = format!(
            "it is unlike the rest: if it is a value, put a line \"{heading}\" above it, and if it is a heading, name it with --column"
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
