//! A file's table: its sheet, its header, and the rows below. What all uploads skip or refuse is decided here.

use anyhow::{Context, bail, ensure};
use encoding_rs::{Encoding, UTF_8};
use seckill_domain::Understood;

use super::{
    csv_rows,
    headings::{is_total, key},
    mistakes::Mistakes,
    rows::{Row, Sheet, letters},
    workbook,
};
use crate::{encoding, values::remarks::quoted};

const MAX_TITLE_ROWS: usize = 50;
const MAX_NAMED: usize = 100;
const FIRST_VALUES: usize = 3;

#[derive(Clone, Default, clap::Args)]
#[group(skip)]
pub struct FileOptions {
    /// Of a CSV file, such as windows-1252, gbk or shift_jis [default: as detected]
    #[arg(long, value_name = "NAME", value_parser = encoding::parse)]
    pub encoding: Option<&'static Encoding>,

    /// Of a workbook, by its name [default: the one with known headings]
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,

    #[arg(skip)]
    pub country: Option<&'static str>,
}

pub struct Table {
    /// `None` for a workbook.
    pub separator: Option<u8>,
    /// Without cells if the file has none.
    pub header: Row,
    /// Until [`Self::sift`], also those above the header.
    pub rows: Vec<Row>,
    /// An unquoted 19,99 moves every later cell, so not even an empty one may fall off the end.
    pub has_amounts: bool,
    pub skipped: Mistakes,
    pub notes: Mistakes,
    source: Understood,
}

fn best_header<'a>(rows: &'a [Row], score: &impl Fn(&Row) -> usize) -> Option<(usize, &'a Row)> {
    let scored = rows.iter().take(MAX_TITLE_ROWS + 1).map(|row| (score(row), row));
    scored.filter(|(score, _)| *score > 0).min_by_key(|(score, _)| std::cmp::Reverse(*score))
}

impl Table {
    /// `score` says how much a row looks like the header, with 0 for not at all.
    pub fn open(
        bytes: &[u8],
        options: &FileOptions,
        score: impl Fn(&Row) -> usize,
    ) -> anyhow::Result<Self> {
        ensure!(
            !bytes.starts_with(b"\xD0\xCF\x11\xE0"),
            "it is an old or an encrypted workbook: save it as xlsx without a password, or as CSV"
        );
        let (mut source, mut separator) = (Understood::default(), None);
        let rows = if bytes.starts_with(b"PK\x03\x04") {
            choose_sheet(bytes, options.sheet.as_deref(), &score, &mut source)?
        } else {
            let (text, used) = encoding::decode(
                bytes,
                options.encoding.unwrap_or_else(|| encoding::detect(bytes, options.country)),
            )?;
            ensure!(
                text.matches('\0').count() <= text.len() / 8,
                "it is not text: save it as \"CSV UTF-8\", or name its encoding, such as --encoding utf-16le"
            );
            (source.format, source.encoding) =
                ("csv".into(), (used != UTF_8).then(|| used.name().into()));
            csv_rows::split(&text, *separator.insert(csv_rows::separator(&text, &score)))?
        };
        ensure!(!rows.is_empty(), "it is empty");
        let header = best_header(&rows, &score).map(|(_, row)| row.clone()).unwrap_or_default();
        Ok(Self {
            separator,
            header,
            rows,
            has_amounts: false,
            skipped: Mistakes::default(),
            notes: Mistakes::default(),
            source,
        })
    }

    /// Messages then name a text file's lines.
    pub fn count_lines(&mut self, mistakes: &mut Mistakes) {
        self.rows.iter_mut().chain([&mut self.header]).for_each(|row| row.number = row.line);
        for remarks in [mistakes, &mut self.skipped, &mut self.notes] {
            remarks.are_lines = self.separator.is_some();
        }
    }

    /// Leaves the rows that hold data. One that `is_data` is never taken for a title or a total.
    pub fn sift(&mut self, is_data: impl Fn(&Row) -> bool, mistakes: &mut Mistakes) {
        let Self { header, skipped, separator, has_amounts, .. } = self;
        let keys: Vec<_> = header.cells.iter().map(|cell| key(cell)).collect();
        let repeats_header = |row: &Row| {
            row.cells.len() == keys.len()
                && row.cells.iter().zip(&keys).all(|(cell, it)| key(cell) == *it)
        };
        self.rows.retain(|row| {
            let is_above = row.number < header.number;
            let left_out = if row.has_stray_quote && (!is_above || row.cells.iter().any(|cell| cell.contains('\n'))) {
                Err("a quotation mark is out of place: put the whole cell in quotes, and double those in it".into())
            } else if row.number == header.number {
                return false;
            } else if is_above && is_data(row) {
                // Sorting a sheet can move its header down.
                Err("it looks like data: move it below the header".into())
            } else if is_above {
                Ok("a title")
            } else if repeats_header(row) {
                Ok("the header again")
            } else if row.filled().any(is_total) && !is_data(row) {
                Ok("a total")
            } else if *has_amounts && *separator == Some(b',') && row.width > header.width {
Err(format!("it has {} cells and the header {}: put quotes around a value with a comma", row.width, header.width))
            } else if !keys.is_empty() && row.cells.len() > header.width && separator.is_some() {
                Err("it has more cells than the header: give each column a heading".into())
            } else {
                return true;
            };
            match left_out {
                Ok(what) => skipped.in_row(row.number, what),
                Err::<_, String>(why) => mistakes.in_row(row.number, why),
            }
            false
        });
    }

    pub fn blame(&self, row: &Row, index: usize, why: impl ToString, mistakes: &mut Mistakes) {
        mistakes.in_cell(row.number, index, self.header.cell(index), row.cell(index), why);
    }

    /// Its heading, or else its letter.
    pub fn name_of(&self, index: usize) -> String {
        match self.header.cell(index) {
            "" => letters(index),
            heading => quoted(heading).trim_matches('"').to_owned(),
        }
    }

    /// The columns that have a heading or a value.
    pub fn used_columns(&self) -> Vec<usize> {
        let mut used = std::collections::BTreeSet::new();
        for row in self.rows.iter().chain([&self.header]) {
            used.extend((0..row.cells.len()).filter(|index| !row.cell(*index).is_empty()));
        }
        used.into_iter().collect()
    }

    pub fn understood<'a>(
        &self,
        is_read: impl Fn(usize) -> bool,
        values: impl ExactSizeIterator<Item = &'a str>,
    ) -> Understood {
        let (read, unread): (Vec<_>, Vec<_>) =
            self.used_columns().into_iter().partition(|index| is_read(*index));
        let names = |columns: Vec<usize>| {
            columns.into_iter().take(MAX_NAMED).map(|index| self.name_of(index)).collect()
        };
        Understood {
            columns: names(read),
            skipped_columns: names(unread),
            count: values.len(),
            first: values.take(FIRST_VALUES).map(str::to_owned).collect(),
            skipped: [self.source.skipped.clone(), self.skipped.messages()].concat(),
            notes: self.notes.messages(),
            ..self.source.clone()
        }
    }
}

fn choose_sheet(
    bytes: &[u8],
    name: Option<&str>,
    score: &impl Fn(&Row) -> usize,
    source: &mut Understood,
) -> anyhow::Result<Vec<Row>> {
    let is_wanted = |sheet: &str| {
        name.is_none_or(|name| name.trim().to_lowercase() == sheet.trim().to_lowercase())
    };
    let (format, mut sheets) = workbook::read(bytes, &is_wanted)?;
    ensure!(
        name.is_none() || !sheets.is_empty(),
        "it has no sheet {}",
        quoted(name.unwrap_or_default())
    );
    sheets.retain(|(_, rows)| !rows.is_empty());
    let has_header = |(_, rows): &Sheet| best_header(rows, score).is_some();
    let (mut fitting, others): (Vec<_>, Vec<_>) = match sheets.iter().any(has_header) {
        true => sheets.into_iter().partition(has_header),
        false => (sheets, Vec::new()),
    };
    let names = |sheets: &[Sheet]| {
        sheets.iter().take(MAX_NAMED).map(|(name, _)| quoted(name)).collect::<Vec<_>>()
    };
    if fitting.len() > 1 {
        bail!("it has the sheets {}: choose one with --sheet", names(&fitting).join(", "));
    }
    let (name, rows) = fitting.pop().context("it is empty")?;
    (source.format, source.sheet) = (format.into(), Some(name));
    source.skipped = names(&others).iter().map(|name| format!("the sheet {name}")).collect();
    Ok(rows)
}
