//! Finds the separator and the header, and checks that the rows fit under it.

use crate::sheet::{
    mistakes::{Mistakes, quoted},
    records::{self, Row},
};
use anyhow::{Context, ensure};

use super::columns::{self, Column};

/// One column of each group.
const REQUIRED: [&[Column]; 5] = [
    &[Column::Name, Column::ItemId],
    &[Column::Price],
    &[Column::Stock],
    &[Column::Starts],
    &[Column::Ends, Column::Duration],
];

pub struct Table {
    pub separator: u8,
    pub header: Row,
    pub rows: Vec<Row>,
    columns: Vec<Option<Column>>,
}

impl Table {
    pub fn read(text: &str, ignored: &[String], mistakes: &mut Mistakes) -> anyhow::Result<Self> {
        ensure!(!text.trim().is_empty(), "it is empty");
        let (separator, header) = records::find_header(text, |cell| Column::named(cell).is_some())
            .context(
                "no row has headings such as name, price, stock, starts and ends, \
             separated by commas, semicolons or tabs",
            )?;
        let mut table = Self { separator, header, rows: Vec::new(), columns: Vec::new() };
        table.name_columns(ignored, mistakes);
        let is_complete = table.has_required_columns(mistakes);
        for row in records::split(text, separator) {
            let row = row?;
            // Files that were joined repeat their header.
            if row.cells == table.header.cells {
                continue;
            }
            match table.check(&row) {
                Ok(()) if is_complete && row.number > table.header.number => table.rows.push(row),
                Ok(()) => {}
                Err(error) => mistakes.in_row(row.number, error),
            }
        }
        Ok(table)
    }

    fn name_columns(&mut self, ignored: &[String], mistakes: &mut Mistakes) {
        let ignored: Vec<String> = ignored.iter().map(|heading| columns::key(heading)).collect();
        for (index, heading) in self.header.cells.iter().enumerate() {
            let is_read = !heading.is_empty() && !ignored.contains(&columns::key(heading));
            let column = is_read.then(|| self.new_column(heading)).transpose();
            self.columns.push(column.unwrap_or_else(|error| {
                mistakes.in_cell(self.header.number, index, heading, "", error);
                None
            }));
        }
    }

    fn new_column(&self, heading: &str) -> anyhow::Result<Column> {
        let column = Column::named(heading).with_context(|| {
            let (names, heading) = (Column::all_names(), quoted(heading));
            format!("unknown column: add --ignore-column {heading}, or rename it to one of {names}")
        })?;
        ensure!(!self.has(column), "an earlier column is the {} too: remove one", column.name());
        Ok(column)
    }

    fn has_required_columns(&self, mistakes: &mut Mistakes) -> bool {
        let missing = REQUIRED.iter().filter(|group| !group.iter().any(|each| self.has(*each)));
        let mut is_complete = true;
        for group in missing {
            let names: Vec<_> = group.iter().map(|column| quoted(column.name())).collect();
            mistakes.in_row(self.header.number, format!("add a column {}", names.join(" or ")));
            is_complete = false;
        }
        is_complete
    }

    fn check(&self, row: &Row) -> anyhow::Result<()> {
        if row.number < self.header.number {
            // Sorting a sheet can move its header down, and a sale must not pass for a title.
            let numbers = row.filled().filter(|cell| cell.contains(|c: char| c.is_ascii_digit()));
            ensure!(numbers.count() < 4, "it looks like a sale: move it below the header");
            return Ok(());
        }
        ensure!(
            !row.has_stray_quote,
            "a quotation mark is out of place: put the whole cell in quotes, and double those in it"
        );
        // An unquoted 19,99 moves every later cell, even if only an empty one falls off the end.
        let (cells, width) = (row.cells.len(), self.header.cells.len());
        ensure!(
            cells <= width || self.separator != b',',
            "it has {cells} cells and the header {width}: put quotes around a value with a comma"
        );
        for (index, cell) in row.cells.iter().enumerate() {
            let has_heading = self.header.cells.get(index).is_some_and(|text| !text.is_empty());
            ensure!(
                cell.is_empty() || has_heading,
                "{} is in a column without a heading: give it one, or remove it",
                quoted(cell)
            );
        }
        Ok(())
    }

    fn index(&self, column: Column) -> Option<usize> {
        self.columns.iter().position(|each| *each == Some(column))
    }

    pub fn has(&self, column: Column) -> bool {
        self.index(column).is_some()
    }

    /// Empty if the file has no such column.
    pub fn cell<'a>(&self, row: &'a Row, column: Column) -> &'a str {
        self.index(column).and_then(|index| row.cells.get(index)).map_or("", String::as_str)
    }

    /// The `EUR` of `Price (EUR)`.
    pub fn unit(&self, column: Column) -> String {
        columns::split_unit(self.cell(&self.header, column)).1
    }

    pub fn blame(&self, row: &Row, column: Column, why: impl ToString, mistakes: &mut Mistakes) {
        let (heading, value) = (self.cell(&self.header, column), self.cell(row, column));
        match self.index(column) {
            Some(index) => mistakes.in_cell(row.number, index, heading, value, why),
            None => mistakes.in_row(row.number, format!("{}: {}", column.name(), why.to_string())),
        }
    }
}
