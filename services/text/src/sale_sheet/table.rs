//! Which column of the table says what about a sale.

use std::collections::HashSet;

use anyhow::ensure;

use super::{
    columns::{self, Column, Origin},
    options::Options,
};
use crate::{
    sheet::{
        FileOptions, Table,
        headings::{is_total, key},
        mistakes::Mistakes,
        rows::{MAX_CELLS, Row},
    },
    values::{
        remarks::{Doubt, quoted},
        times,
    },
};

const MAX_UNKNOWN_NAMED: usize = 10;

pub struct SaleTable {
    pub file: Table,
    pub origin: Origin,
    /// Each with its index. One that an export lacks may be added behind the file's own.
    columns: Vec<(Column, usize)>,
    /// Of the times of day that have a column beside their dates.
    clocks: Vec<(Column, usize)>,
    width: usize,
}

fn header_score(row: &Row) -> usize {
    let origin = Origin::of(&row.cells);
    row.filled().filter(|cell| origin.column(cell).is_some()).count().saturating_sub(1)
}

/// Where the shop sells, if its currency says so.
fn country_of(file: &[u8], options: &Options) -> Option<&'static str> {
    let is_named = |code: &str| {
        options.currency.as_deref() == Some(code) || file.windows(3).any(|it| it == code.as_bytes())
    };
    let mut named = [("CNY", "cn"), ("JPY", "jp"), ("KRW", "kr"), ("TWD", "tw")]
        .into_iter()
        .filter(|(code, _)| is_named(code));
    named.next().filter(|_| named.next().is_none()).map(|(_, country)| country)
}

impl SaleTable {
    pub fn read(bytes: &[u8], options: &Options, mistakes: &mut Mistakes) -> anyhow::Result<Self> {
        let mut file = Table::open(
            bytes,
            &FileOptions { country: country_of(bytes, options), ..options.file.clone() },
            header_score,
        )?;
        ensure!(
            !file.header.cells.is_empty(),
            "no row has headings such as name, price, stock, starts and ends"
        );
        let origin = Origin::of(&file.header.cells);
        let marks: Vec<_> = (0..file.header.cells.len())
            .filter(|at| {
                matches!(
                    origin.column(file.header.cell(*at)),
                    Some(Column::Starts | Column::Handle | Column::Kind)
                )
            })
            .collect();
        let header_number = file.header.number;
        let is_data = |row: &Row| match row.number < header_number {
            true => {
                row.filled().filter(|cell| cell.contains(|it: char| it.is_ascii_digit())).count()
                    >= 4
            }
            // A product may be called Total.
            false => marks
                .iter()
                .map(|at| row.cell(*at))
                .any(|cell| !cell.is_empty() && (!is_total(cell) || cell == "total")),
        };
        file.has_amounts = true;
        file.sift(is_data, mistakes);
        let width = file.used_columns().last().map_or(0, |last| last + 1);
        // An export's rows grow to the full width as they are rewritten.
        ensure!(
            origin == Origin::Own || file.rows.len() * (width + 10) <= MAX_CELLS,
            "it has more than {MAX_CELLS} cells: split it, or remove the columns that are not needed"
        );
        let mut table = Self { file, origin, columns: Vec::new(), clocks: Vec::new(), width };
        table.name_columns(&options.ignore_column, mistakes);
        table.note_what_may_matter(&options.ignore_column);
        table.join_times();
        Ok(table)
    }

    fn name_columns(&mut self, ignored: &[String], mistakes: &mut Mistakes) {
        let ignored: Vec<String> = ignored.iter().map(|heading| key(heading)).collect();
        let first_value =
            |at| self.file.rows.iter().map(|row| row.cell(at)).find(|cell| !cell.is_empty());
        for (at, heading) in self.file.header.cells.iter().enumerate() {
            let Some(column) =
                self.origin.column(heading).filter(|_| !ignored.contains(&key(heading)))
            else {
                continue;
            };
            let Some((_, earlier)) = self.columns.iter_mut().find(|(known, _)| *known == column)
            else {
                self.columns.push((column, at));
                continue;
            };
            let is_time = matches!(column, Column::Starts | Column::Ends)
                && self.clocks.iter().all(|(known, _)| *known != column);
            match [*earlier, at].map(|at| first_value(at).map(times::is_time_of_day)) {
                [_, None] => {}
                [None, _] => *earlier = at,
                [Some(false), Some(true)] if is_time => self.clocks.push((column, at)),
                [Some(true), Some(false)] if is_time => {
                    self.clocks.push((column, std::mem::replace(earlier, at)))
                }
                _ => {
                    let other = quoted(self.file.header.cell(*earlier));
                    let why = format!(
                        "{other} is the {} too: leave one of them out with --ignore-column",
                        column.name()
                    );
                    mistakes.in_cell(self.file.header.number, at, heading, "", why);
                }
            }
        }
    }

    fn note_what_may_matter(&mut self, ignored: &[String]) {
        for (at, heading) in self.file.header.cells.iter().enumerate() {
            let is_ignored = ignored.iter().any(|it| key(it) == key(heading));
            if self.origin == Origin::Own
                && !self.reads(at)
                && !is_ignored
                && columns::may_matter(heading)
            {
                self.file.notes.in_cell(
                    self.file.header.number,
                    at,
                    heading,
                    "",
                    "this column is not read: rename it if it should count",
                );
            }
        }
    }

    /// Where the file has a value for other rows, an empty cell may be one that was merged or forgotten.
    pub fn note_options_used(&mut self, first_rows: &HashSet<usize>, options: &Options) {
        let given = [
            (Column::Starts, options.starts.is_some()),
            (Column::Ends, options.duration.is_some()),
            (Column::Stock, options.stock.is_some()),
        ];
        for (column, _) in given.into_iter().filter(|(_, is_given)| *is_given) {
            let Some(at) = self
                .index(column)
                .filter(|at| self.file.rows.iter().any(|row| !row.cell(*at).is_empty()))
            else {
                continue;
            };
            for row in self.file.rows.iter().filter(|row| {
                row.cell(at).is_empty()
                    && (column == Column::Stock || first_rows.contains(&row.number))
            }) {
                self.file.notes.in_cell(
                    row.number,
                    at,
                    self.file.header.cell(at),
                    "",
                    "it is empty, so the option counts",
                );
            }
        }
    }

    /// A time of day goes with the date beside it, and a lone one at the end with the start's date.
    fn join_times(&mut self) {
        let clocks: Vec<_> = self
            .clocks
            .iter()
            .filter_map(|(column, at)| Some((self.index(*column)?, *at)))
            .collect();
        let ends = self.index(Column::Starts).zip(self.index(Column::Ends));
        for row in &mut self.file.rows {
            for &(day, clock) in &clocks {
                if !row.cell(clock).is_empty() {
                    row.set(
                        day,
                        format!("{} {}", times::day_in(row.cell(day)), row.cell(clock))
                            .trim()
                            .into(),
                    );
                }
            }
            if let Some((start, end)) =
                ends.filter(|(_, end)| times::is_time_of_day(row.cell(*end)))
            {
                row.set(
                    end,
                    format!("{} {}", times::day_in(row.cell(start)), row.cell(end)).trim().into(),
                );
            }
        }
    }

    pub fn check_required(&self, options: &Options, mistakes: &mut Mistakes) -> bool {
        let required: [(&[Column], _, _); 5] = [
            (&[Column::Name, Column::ItemId], false, ""),
            (&[Column::Price], false, ""),
            (&[Column::Stock], options.stock.is_some(), ", or --stock"),
            (&[Column::Starts], options.starts.is_some(), ", or --starts"),
            (&[Column::Ends, Column::Duration], options.duration.is_some(), ", or --duration"),
        ];
        let missing = required
            .iter()
            .filter(|(group, is_given, _)| !is_given && !group.iter().any(|each| self.has(*each)));
        let missing: Vec<_> = missing
            .map(|(group, _, option)| {
                let names: Vec<_> = group.iter().map(|column| quoted(column.name())).collect();
                format!("add a column {}{option}", names.join(" or "))
            })
            .collect();
        if !missing.is_empty() {
            let unread = (0..self.file.header.cells.len())
                .filter(|at| !self.reads(*at))
                .take(MAX_UNKNOWN_NAMED);
            let unread: Vec<_> = unread.map(|at| self.file.name_of(at)).collect();
            let unread = if unread.is_empty() {
                String::new()
            } else {
                format!(" (not read: {})", unread.join(", "))
            };
            mistakes.in_row(self.file.header.number, missing.join("; ") + &unread);
        }
        missing.is_empty()
    }

    pub fn index(&self, column: Column) -> Option<usize> {
        self.columns.iter().find(|(known, _)| *known == column).map(|(_, at)| *at)
    }

    pub fn has(&self, column: Column) -> bool {
        self.index(column).is_some()
    }

    pub fn reads(&self, index: usize) -> bool {
        self.columns.iter().chain(&self.clocks).any(|(_, at)| *at == index)
    }

    pub fn is_the_files(&self, index: usize) -> bool {
        index < self.width
    }

    /// Empty if the file has no such column.
    pub fn cell<'a>(&self, row: &'a Row, column: Column) -> &'a str {
        self.index(column).map_or("", |index| row.cell(index))
    }

    pub fn set(&mut self, row: &mut Row, column: Column, text: impl Into<String>) {
        let index = self.index(column).unwrap_or(self.width + self.columns.len());
        if !self.has(column) {
            self.columns.push((column, index));
        }
        row.set(index, text.into());
    }

    /// The `EUR` of `Price (EUR)`.
    pub fn unit(&self, column: Column) -> String {
        columns::split_unit(self.cell(&self.file.header, column)).1
    }

    pub fn blame(&self, row: &Row, column: Column, why: impl ToString, mistakes: &mut Mistakes) {
        match self.index(column).filter(|index| self.is_the_files(*index)) {
            Some(index) => self.file.blame(row, index, why, mistakes),
            None => mistakes.in_row(row.number, format!("{}: {}", column.name(), why.to_string())),
        }
    }
}

/// With the option that would settle it.
pub fn explain(error: &anyhow::Error) -> String {
    match error.downcast_ref::<Doubt>() {
        Some(Doubt { text, option }) => format!("{text}, or add {option}"),
        None => error.to_string(),
    }
}
