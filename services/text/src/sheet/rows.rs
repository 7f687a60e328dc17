//! Rows of cells, and the limits on how many a file may have.

use anyhow::ensure;

use crate::values::cells::without_text_mark;

pub const MAX_COLUMNS: usize = 1_000;
pub const MAX_ROWS: usize = 200_000;
pub const MAX_CELLS: usize = 4_000_000;
/// A workbook can repeat one long text in any number of cells.
const MAX_TEXT_MIB: usize = 64;

/// With its name.
pub type Sheet = (String, Vec<Row>);

#[derive(Clone, Default)]
pub struct Row {
    /// As a spreadsheet numbers it.
    pub number: usize,
    /// Where it starts in a text file, whose cells can have several lines.
    pub line: usize,
    /// Up to the last that is filled.
    pub cells: Vec<String>,
    /// With the empty cells at its end.
    pub width: usize,
    /// The cells that a workbook has as numbers, which leave no doubt about their decimal mark.
    pub numbers: Vec<u16>,
    /// A quotation mark is not closed, or text follows the closing one.
    pub has_stray_quote: bool,
}

fn is_padding(letter: char) -> bool {
    letter.is_whitespace()
        || matches!(letter, '\0' | '\u{1A}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{FEFF}')
}

impl Row {
    pub fn numbered(number: usize) -> Self {
        Self { number, line: number, ..Self::default() }
    }

    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", String::as_str)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    pub fn is_number(&self, index: usize) -> bool {
        self.numbers.iter().any(|it| usize::from(*it) == index)
    }

    pub fn set(&mut self, index: usize, text: String) {
        self.cells.resize(self.cells.len().max(index + 1), String::new());
        self.cells[index] = text;
    }
}

/// What all sheets of one file have used of the limits.
#[derive(Default)]
pub(super) struct Budget {
    rows: usize,
    cells: usize,
    bytes: usize,
}

impl Budget {
    pub fn put(
        &mut self,
        row: &mut Row,
        index: usize,
        text: &str,
        is_number: bool,
    ) -> anyhow::Result<()> {
        let text = without_text_mark(text.trim_matches(is_padding));
        if text.is_empty() {
            return Ok(());
        }
        ensure!(
            index < MAX_COLUMNS,
            "row {} has more than {MAX_COLUMNS} columns: remove those that are not needed",
            row.number
        );
        self.rows += usize::from(row.cells.is_empty());
        self.cells += (index + 1).saturating_sub(row.cells.len()).max(1);
        self.bytes += text.len();
        ensure!(self.rows <= MAX_ROWS, "it has more than {MAX_ROWS} rows: split it");
        ensure!(
            self.cells <= MAX_CELLS,
            "it has more than {MAX_CELLS} cells: split it, or remove the columns that are not needed"
        );
        ensure!(
            self.bytes <= MAX_TEXT_MIB << 20,
            "it has more than {MAX_TEXT_MIB} MiB of text: split it"
        );
        row.set(index, text.to_owned());
        row.width = row.width.max(index + 1);
        row.numbers.extend(is_number.then_some(index as u16));
        Ok(())
    }
}

/// A spreadsheet's name for a column: A to Z, then AA.
pub fn letters(index: usize) -> String {
    let before = if index < 26 { String::new() } else { letters(index / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (index % 26) as u8))
}
