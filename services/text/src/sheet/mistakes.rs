//! All that is wrong with a file, so that one round of editing can mend it.

use std::{collections::BTreeSet, fmt};

const MAX_QUOTED_CHARS: usize = 60;

/// By row and column.
#[derive(Debug, Default)]
pub struct Mistakes(BTreeSet<(usize, Option<usize>, String)>);

impl Mistakes {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn in_row(&mut self, row: usize, why: impl ToString) {
        self.0.insert((row, None, format!("row {row}: {}", why.to_string())));
    }

    pub fn in_cell(
        &mut self,
        row: usize,
        column: usize,
        heading: &str,
        value: &str,
        why: impl ToString,
    ) {
        let value = if value.is_empty() { String::new() } else { format!(", {}", quoted(value)) };
        let place = format!("row {row}, column {} ({heading}){value}", letters(column));
        self.0.insert((row, Some(column), format!("{place}: {}", why.to_string())));
    }
}

impl fmt::Display for Mistakes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} mistake{}", self.0.len(), if self.0.len() == 1 { "" } else { "s" })?;
        // Without control characters, so that a file cannot steer a terminal.
        let mut lines = self.0.iter().map(|(.., line)| line.replace(char::is_control, " "));
        lines.try_for_each(|line| write!(out, "\n  {line}"))
    }
}

impl std::error::Error for Mistakes {}

pub fn quoted(value: &str) -> String {
    let start: String = value.chars().take(MAX_QUOTED_CHARS).collect();
    let rest = if start.len() < value.len() { "…" } else { "" };
    format!("\"{}{rest}\"", start.replace(char::is_control, " "))
}

/// A spreadsheet's name for a column: A to Z, then AA.
fn letters(index: usize) -> String {
    let before = if index < 26 { String::new() } else { letters(index / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (index % 26) as u8))
}
