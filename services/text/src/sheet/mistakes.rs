//! All that is wrong with a file, so that one round of editing can mend it. The same remark about
//! many rows is one message.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use super::rows::letters;
use crate::values::remarks::quoted;

const MAX_MESSAGES: usize = 50;
const MAX_ROWS_NAMED: usize = 3;

#[derive(Debug, Default)]
pub struct Mistakes {
    /// By the column, and by the words without their figures and quotations.
    kinds: BTreeMap<(Option<usize>, String), Kind>,
    /// Whether the numbers count a text file's lines.
    pub are_lines: bool,
}

#[derive(Debug)]
struct Kind {
    rows: BTreeSet<usize>,
    /// About the first of them.
    message: String,
    first: usize,
}

impl Mistakes {
    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    pub fn in_row(&mut self, row: usize, why: impl ToString) {
        self.add(row, None, String::new, &why.to_string());
    }

    pub fn in_cell(
        &mut self,
        row: usize,
        column: usize,
        heading: &str,
        value: &str,
        why: impl ToString,
    ) {
        let place = || {
            let heading = if heading.is_empty() {
                String::new()
            } else {
                format!(" ({})", quoted(heading).trim_matches('"'))
            };
            let value =
                if value.is_empty() { String::new() } else { format!(", {}", quoted(value)) };
            format!(", column {}{heading}{value}", letters(column))
        };
        self.add(row, Some(column), place, &why.to_string());
    }

    fn add(
        &mut self,
        row: usize,
        column: Option<usize>,
        place: impl FnOnce() -> String,
        why: &str,
    ) {
        let unquoted = why.split('"').step_by(2).flat_map(str::chars);
        let words = unquoted.filter(|it| it.is_alphabetic()).collect();
        let kind = self.kinds.entry((column, words)).or_insert_with(|| Kind {
            rows: BTreeSet::new(),
            message: format!("{}: {why}", place()),
            first: row,
        });
        kind.rows.insert(row);
    }

    /// Without control characters, so that a file cannot steer a terminal.
    pub fn messages(&self) -> Vec<String> {
        let unit = if self.are_lines { "line" } else { "row" };
        let mut kinds: Vec<_> = self.kinds.iter().collect();
        kinds.sort_by_key(|((column, _), kind)| (kind.first, *column));
        let message = |Kind { rows, message, first }: &Kind| {
            let others = rows.iter().filter(|row| *row != first);
            let named: Vec<_> = others.take(MAX_ROWS_NAMED).map(usize::to_string).collect();
            let (named, more) = (named.join(", "), rows.len() - 1 - named.len());
            let also = match (rows.len(), more) {
                (1, _) => String::new(),
                (2, _) => format!(" (also {unit} {named})"),
                (_, 0) => format!(" (also {unit}s {named})"),
                _ => format!(" (also {unit}s {named} and {more} more)"),
            };
            format!("{unit} {first}{message}{also}").replace(char::is_control, " ")
        };
        let mut messages: Vec<_> =
            kinds.iter().take(MAX_MESSAGES).map(|(_, kind)| message(kind)).collect();
        messages.extend(
            (kinds.len() > MAX_MESSAGES)
                .then(|| format!("and {} more", kinds.len() - MAX_MESSAGES)),
        );
        messages
    }
}

impl fmt::Display for Mistakes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{} mistake{}",
            self.kinds.len(),
            if self.kinds.len() == 1 { "" } else { "s" }
        )?;
        self.messages().iter().try_for_each(|line| write!(out, "\n  {line}"))
    }
}

impl std::error::Error for Mistakes {}
