//! The values in an uploaded list: one on each line, or one column of a spreadsheet's CSV.

use encoding_rs::{Encoding, UTF_8};
use seckill_domain::{
    ListKind,
    limits::{MAX_BUYER_ID_BYTES, MAX_CODE_BYTES, MAX_LIST_CHANGE},
};
use serde_json::Value;

/// Compared by their letters alone. Of several columns, the one that is named first here is read.
const BUYER_HEADINGS: [&str; 13] = [
    "email",
    "emails",
    "emailaddress",
    "mail",
    "邮箱",
    "电子邮箱",
    "buyer",
    "buyers",
    "buyerid",
    "sub",
    "userid",
    "id",
    "买家",
];
const CODE_HEADINGS: [&str; 14] = [
    "code",
    "codes",
    "coupon",
    "coupons",
    "couponcode",
    "voucher",
    "ticket",
    "券码",
    "兑换码",
    "accesscode",
    "accesscodes",
    "presalecode",
    "zugangscode",
    "预售码",
];
const MAX_TITLE_ROWS: usize = 20;
const SEPARATORS: [char; 3] = ['\t', ';', ','];

/// An error names the line, and never a value.
pub fn read(file: &[u8], list: ListKind) -> Result<Vec<String>, String> {
    let (headings, max_bytes): (&[&str], _) = match list {
        ListKind::Codes | ListKind::Access => (&CODE_HEADINGS, MAX_CODE_BYTES),
        _ => (&BUYER_HEADINGS, MAX_BUYER_ID_BYTES),
    };
    let text = decode(file)?;
    // The other routes take JSON, and here it would become a value.
    if serde_json::from_str(&text).is_ok_and(|json: Value| json.is_object() || json.is_array()) {
        return Err("the body is JSON; send one value on each line".into());
    }
    let rows = rows(&text)?;
    let column_in = |cells: &[String]| {
        headings.iter().find_map(|heading| cells.iter().position(|cell| letters(cell) == *heading))
    };
    let first = rows.first().map(|(_, cells)| cells.as_slice()).unwrap_or_default();
    let named = column_in(first);
    let width = named.map_or(1, |_| first.len());
    // A title above the heading would otherwise go out as a code.
    let mut top = rows.iter().take(if named.is_some() { 0 } else { MAX_TITLE_ROWS });
    if let Some((line, _)) = top.find(|(_, cells)| column_in(cells).is_some()) {
        return Err(format!("line {line}: it is a heading; delete the lines above it"));
    }

    let mut values = Vec::new();
    for (line, cells) in rows.iter().skip(named.iter().len()) {
        let refuse = |why: &str| Err(format!("line {line}: {why}"));
        let value = cells.get(named.unwrap_or(0)).map_or("", String::as_str);
        if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            return refuse(&format!(
                "it has more cells than expected; keep one column, or head the one to read `{}`",
                headings[0]
            ));
        } else if value.len() > max_bytes || value.contains(char::is_control) {
            return refuse(&format!("a value must be one line of at most {max_bytes} bytes"));
        } else if is_rounded_number(value) {
            return refuse(
                "a spreadsheet has rounded this long number; format the column as text, and fill it again",
            );
        } else if value.contains('@') && value.contains([' ', '<']) {
            return refuse("write the address alone, without a name");
        } else if !value.is_empty() {
            values.push(value.to_owned());
        }
    }
    match values.len() {
        0 => Err("the file has no values".into()),
        1..=MAX_LIST_CHANGE => Ok(values),
        _ => Err(format!("the file has more than {MAX_LIST_CHANGE} values; upload it in parts")),
    }
}

/// A guess at another encoding could hand out wrong codes.
fn decode(file: &[u8]) -> Result<String, String> {
    let (encoding, mark_bytes) = Encoding::for_bom(file).unwrap_or((UTF_8, 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&file[mark_bytes..]);
    let text = text.filter(|text| !text.contains('\0'));
    let text =
        text.ok_or("the file is not text in UTF-8; in a spreadsheet, save it as \"CSV UTF-8\"")?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The rows that are not empty, each with its line.
fn rows(text: &str) -> Result<Vec<(usize, Vec<String>)>, String> {
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).peekable();
    let hint = lines.next_if(|(_, line)| line.trim().len() == 5 && line.starts_with("sep="));
    let first = hint.or(lines.peek().copied()).map_or("", |(_, line)| line);
    let separator = SEPARATORS.into_iter().find(|each| first.contains(*each)).unwrap_or(',');
    let start =
        hint.map_or(0, |(number, _)| text.split_inclusive('\n').take(number).map(str::len).sum());

    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator as u8)
        .from_reader(&text.as_bytes()[start..]);
    let (mut rows, mut line, mut counted) = (Vec::new(), 1, 0);
    for record in reader.records() {
        let record = record.map_err(|error| format!("the file is not CSV: {error}"))?;
        // The reader's position is before any empty lines.
        let at = start + record.position().map_or(0, |position| position.byte() as usize);
        let at = text.len() - text[at..].trim_start_matches('\n').len();
        (line, counted) = (line + text[counted..at].matches('\n').count(), at);
        let cells: Vec<String> =
            record.iter().map(|cell| cell.trim_matches(is_blank).to_owned()).collect();
        if cells.iter().any(|cell| !cell.is_empty()) {
            rows.push((line, cells));
        }
    }
    Ok(rows)
}

/// Pasted text brings marks that do not show.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}'..='\u{200f}')
}

fn letters(cell: &str) -> String {
    cell.to_lowercase().replace([' ', '_', '-'], "")
}

/// Such as `1.23457E+15`.
fn is_rounded_number(value: &str) -> bool {
    value.split_once("E+").is_some_and(|(digits, power)| {
        digits.replace(',', ".").parse::<f64>().is_ok() && power.parse::<u8>().is_ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn buyers(file: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
        read(file.as_ref(), ListKind::Invited)
    }

    #[test]
    fn a_list_is_read_however_it_was_saved() {
        let utf16: Vec<u8> = "\u{feff}Name\tE-mail\r\nA\ta@x.org\r\nB\tb@x.org"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        let texts = [
            "a@x.org\nb@x.org",
            "\u{feff}Email\r\n\r\n a@x.org\u{a0}\r\n\"b@x.org\"\r\n,\r\n",
            "a@x.org\rb@x.org\r",
            "id,Email Address,note\n1,a@x.org,\"two\nlines\"\n2,,\n3,b@x.org",
            "sep=;\nname;email\nA, Jr.;a@x.org\nB;b@x.org",
            "a@x.org,,\nb@x.org,,",
        ];
        for file in texts.map(Vec::from).into_iter().chain([utf16]) {
            assert_eq!(buyers(&file).unwrap(), ["a@x.org", "b@x.org"], "{}", file.escape_ascii());
        }
    }

    #[test]
    fn what_could_be_misread_is_refused_with_its_line() {
        for (file, error) in [
            (&b"a@x.org\n\n\nAnn,b@x.org"[..], "line 4: it has more cells"),
            (b"email\nAnn <a@x.org>", "line 2: write the address alone"),
            (b"sep=,\n1.23457E+15", "line 2: a spreadsheet has rounded"),
            (b"\"a@x.org\nb@x.org\n", "line 1: a value must be one line"),
            (b"Guests\n\nemail\na@x.org", "line 3: it is a heading"),
            (b"[\"a@x.org\"]", "the body is JSON"),
            (b"caf\xe9", "the file is not text in UTF-8"),
            (b"email\n", "the file has no values"),
        ] {
            assert!(buyers(file).unwrap_err().starts_with(error), "{:?}", buyers(file));
        }
    }
}
