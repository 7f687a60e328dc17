//! CSV that a spreadsheet opens unharmed.

use axum::{
    body::Body,
    http::header,
    response::{IntoResponse, Response},
};
use futures_util::{Stream, StreamExt, stream};

use crate::backends::Unavailable;

/// Without it, Excel reads UTF-8 as the local code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A cell that stays the text that it is.
pub fn text(value: &str) -> String {
    let starts_formula =
        value.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if starts_formula || value.starts_with(['\t', '\r', '\n']) {
        return format!("'{value}");
    }
    // Excel keeps 15 digits of a number, drops leading zeros and turns 1-2 into a date. A tab at the
    // end stops it, and does not show.
    let looks_numeric = value.starts_with(|first: char| first.is_ascii_digit())
        && value.chars().all(|each| each.is_ascii_digit() || ".,-/: eE%".contains(each));
    if looks_numeric { format!("{value}\t") } else { value.to_owned() }
}

/// Every cell is quoted, so that a program that splits at semicolons finds no new cell inside one.
pub fn encode(rows: impl Iterator<Item = Vec<String>>) -> Result<Vec<u8>, Unavailable> {
    let failed = |error: &dyn std::fmt::Display| Unavailable::new("the export failed", error);
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .quote_style(csv::QuoteStyle::Always)
        .from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).map_err(|error| failed(&error))?;
    }
    writer.into_inner().map_err(|error| failed(&error))
}

/// A failure in mid-stream breaks the connection, so that half a file is not taken for a whole one.
pub fn download(
    name: &str,
    header: &str,
    pages: impl Stream<Item = Result<Vec<u8>, Unavailable>> + Send + 'static,
) -> Response {
    let head = stream::iter([Ok(format!("{BYTE_ORDER_MARK}{header}\r\n").into_bytes())]);
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}.csv\"")),
    ];
    (headers, Body::from_stream(head.chain(pages))).into_response()
}

#[cfg(test)]
mod tests {
    use super::text;

    #[test]
    fn a_spreadsheet_reads_no_cell_as_a_formula_a_number_or_a_date() {
        for formula in ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "＝1"] {
            assert_eq!(text(formula), format!("'{formula}"));
        }
        for number in ["1299050387000524801", "007", "1-2", "1E5"] {
            assert_eq!(text(number), format!("{number}\t"));
        }
        for plain in ["", "张三", "a=b", "42 long"] {
            assert_eq!(text(plain), plain);
        }
    }
}
