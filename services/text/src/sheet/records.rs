//! Text to rows of cells, numbered as a spreadsheet numbers them.

pub struct Row {
    pub number: usize,
    pub cells: Vec<String>,
    /// A quotation mark is not closed, or text follows the closing one.
    pub has_stray_quote: bool,
}

impl Row {
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }
}

/// The rows that are not blank, with their cells trimmed.
pub fn split(text: &str, separator: u8) -> impl Iterator<Item = csv::Result<Row>> {
    let (text, stray_quotes) = tidy(text, separator.into());
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    let records = builder.from_reader(std::io::Cursor::new(text)).into_records();
    let rows = records.zip(1..).map(move |(record, number)| {
        let cells = record?.iter().map(|cell| cell.trim_matches(is_padding).to_owned()).collect();
        Ok(Row { number, cells, has_stray_quote: stray_quotes.binary_search(&number).is_ok() })
    });
    rows.filter(|row| !row.as_ref().is_ok_and(|row: &Row| row.filled().next().is_none()))
}

fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\0' | '\u{1A}' | '\u{200B}' | '\u{FEFF}')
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
fn tidy(text: &str, separator: char) -> (String, Vec<usize>) {
    let (mut tidy, mut stray_quotes) = (String::with_capacity(text.len()), Vec::new());
    let (mut place, mut row) = (Place::CellStart, 1);
    for letter in text.chars() {
        place = match (place, letter) {
            (Place::Quoted, '"') => Place::AfterQuote,
            (Place::Quoted, _) | (Place::CellStart | Place::AfterQuote, '"') => Place::Quoted,
            (_, '\n') => {
                if place == Place::CellStart {
                    tidy.push(' ');
                }
                row += 1;
                Place::CellStart
            }
            _ if letter == separator => Place::CellStart,
            (Place::CellStart, ' ') => continue,
            (Place::AfterQuote | Place::Closed, ' ') => Place::Closed,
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
    (tidy, stray_quotes)
}

const SEPARATORS: [u8; 4] = *b",;\t|";
const MAX_TITLE_ROWS: usize = 50;

/// The earliest row with the most known headings, under whichever separator gives the most.
pub fn find_header(text: &str, is_heading: fn(&str) -> bool) -> Option<(u8, Row)> {
    let first_line = text.lines().next().unwrap_or_default().trim_matches('"');
    let separators = match first_line.as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', declared, ..] if declared.is_ascii() => {
            vec![*declared]
        }
        _ => Vec::new(),
    };
    let candidates = separators.into_iter().chain(SEPARATORS).flat_map(|separator| {
        let rows = split(text, separator).map_while(Result::ok).take(MAX_TITLE_ROWS + 1);
        rows.map(move |row| (row.filled().filter(|cell| is_heading(cell)).count(), separator, row))
    });
    let best = candidates.min_by_key(|(known, ..)| std::cmp::Reverse(*known));
    best.filter(|(known, ..)| *known >= 2).map(|(_, separator, row)| (separator, row))
}
