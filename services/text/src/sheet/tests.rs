//! Workbooks for tests, the limits, and what holds for any table.

use std::io::{Cursor, Write};

use proptest::{prelude::*, test_runner::RngSeed};
use quick_xml::escape::escape;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::{FileOptions, Table, rows::letters};

/// A cell is text, or `n:` a number, `z:` one with leading zeros, `d:` a date, `t:` seconds or `e:` an error.
type Sheets<'a> = &'a [(&'a str, &'a [&'a [&'a str]])];

pub fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(20),
        cases: 200,
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn zipped(parts: &[(String, String)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        zip.start_file(name.as_str(), SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn xlsx(sheets: Sheets) -> Vec<u8> {
    let cell = |place: String, text: &str| match text.split_once(':') {
        Some(("n", number)) => format!("<c r='{place}'><v>{number}</v></c>"),
        Some(("z", number)) => {
            format!("<c r='{place}' s='3'><v>{}</v></c>", number.trim_start_matches('0'))
        }
        Some(("d", time)) => {
            let days = time.parse::<chrono::NaiveDateTime>().unwrap().and_utc().timestamp() as f64
                / 86_400.0;
            format!("<c r='{place}' s='1'><v>{}</v></c>", days + 25_569.0)
        }
        Some(("t", seconds)) => format!(
            "<c r='{place}' s='2'><v>{}</v></c>",
            seconds.parse::<f64>().unwrap() / 86_400.0
        ),
        Some(("e", error)) => format!("<c r='{place}' t='e'><v>{error}</v></c>"),
        _ => format!("<c r='{place}' t='inlineStr'><is><t>{}</t></is></c>", escape(text)),
    };
    let (mut parts, mut names, mut links) = (Vec::new(), String::new(), String::new());
    let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    for (id, (name, rows)) in sheets.iter().enumerate() {
        let mut data = String::new();
        for (row, number) in rows.iter().zip(1..) {
            let cells = row
                .iter()
                .enumerate()
                .map(|(at, text)| cell(format!("{}{number}", letters(at)), text));
            data += &format!("<row r='{number}'>{}</row>", cells.collect::<String>());
        }
        parts.push((
            format!("xl/worksheets/{id}.xml"),
            format!("<worksheet><sheetData>{data}</sheetData></worksheet>"),
        ));
        names += &format!("<sheet name='{name}' r:id='s{id}'/>");
        links += &format!(
            "<Relationship Id='s{id}' Type='{kinds}/worksheet' Target='worksheets/{id}.xml'/>"
        );
    }
    let styles = "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='000'/></numFmts><cellXfs>\
        <xf numFmtId='0'/><xf numFmtId='22'/><xf numFmtId='20'/><xf numFmtId='164'/></cellXfs></styleSheet>";
    parts.extend([
        ("_rels/.rels".into(), format!("<Relationships><Relationship Id='b' Type='{kinds}/officeDocument' Target='xl/workbook.xml'/></Relationships>")),
        ("xl/workbook.xml".into(), format!("<workbook xmlns:r='{kinds}'><sheets>{names}</sheets></workbook>")),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
        ("xl/styles.xml".into(), styles.into()),
    ]);
    zipped(&parts)
}

pub fn ods(sheets: Sheets) -> Vec<u8> {
    let cell = |text: &&str| {
        let (value, shown) = match text.split_once(':') {
            Some(("n", number)) => (format!("'float' office:value='{number}'"), "1,3"),
            Some(("z", number)) => {
                (format!("'float' office:value='{}'", number.trim_start_matches('0')), number)
            }
            Some(("d", time)) => (
                format!("'date' office:date-value='{}'", time.trim_end_matches("T00:00:00")),
                "11/11/30 12:00 AM",
            ),
            Some(("t", seconds)) => {
                (format!("'time' office:time-value='PT00H00M{seconds}S'"), "01:30")
            }
            Some(("e", error)) => ("'float' office:value='0'".into(), error),
            _ => ("'string'".into(), *text),
        };
        let comment = "<office:annotation><text:p>Check</text:p></office:annotation>";
        format!(
            "<table:table-cell office:value-type={value}>{comment}<text:p>{}</text:p></table:table-cell>",
            escape(shown)
        )
    };
    let row = |row: &&[&str]| {
        format!("<table:table-row>{}</table:table-row>", row.iter().map(cell).collect::<String>())
    };
    let rest = "<table:table-row table:number-rows-repeated='1048000'><table:table-cell table:number-columns-repeated='16384'/></table:table-row>";
    let sheet = |(name, rows): &(&str, &[&[&str]])| {
        format!(
            "<table:table table:name='{name}'>{}{rest}</table:table>",
            rows.iter().map(row).collect::<String>()
        )
    };
    zipped(&[("content.xml".into(), sheets.iter().map(sheet).collect())])
}

fn cells(file: &[u8]) -> Result<Vec<Vec<String>>, String> {
    let table =
        Table::open(file, &FileOptions::default(), |row| usize::from(row.cell(0) == "head"));
    table
        .map(|table| table.rows.into_iter().map(|row| row.cells).collect())
        .map_err(|error| error.to_string())
}

#[test]
fn a_file_past_a_limit_is_refused_with_that_limit() {
    let repeated = |rows: usize, columns: usize, text: &str| {
        let cell = format!(
            "<table:table-cell table:number-columns-repeated='{columns}'><text:p>{text}</text:p></table:table-cell>"
        );
        let row = format!(
            "<table:table-row table:number-rows-repeated='{rows}'>{cell}</table:table-row>"
        );
        zipped(&[(
            "content.xml".into(),
            format!("<table:table table:name='a'>{row}</table:table>"),
        )])
    };
    let mut lying = zipped(&[("content.xml".into(), " ".repeat(1000))]);
    let size_at = lying.windows(4).position(|it| it == b"PK\x01\x02").unwrap() + 24;
    let mut huge = lying.clone();
    lying[size_at..size_at + 4].copy_from_slice(&9_u32.to_le_bytes());
    huge[size_at..size_at + 4].copy_from_slice(&(101_u32 << 20).to_le_bytes());
    for (file, why) in [
        (format!("head{}", ",a".repeat(1000)).into_bytes(), "row 1 has more than 1000 columns"),
        ("a\n".repeat(200_001).into_bytes(), "more than 200000 rows"),
        (",".repeat(16_000).into_bytes(), "it is empty"),
        (",".repeat(100_000).into_bytes(), "more than 1000 columns"),
        (repeated(1, 16_000, "a"), "more than 1000 columns"),
        (repeated(1_000_000, 1, "a"), "more than 200000 rows"),
        (repeated(100, 100, &"a".repeat(10_000)), "64 MiB of text"),
        (huge, "more than 100 MiB"),
        (lying, "not a workbook that can be read"),
        (
            zipped(&[("xl/styles.xml".into(), " ".repeat(5 << 20))]),
            "styles.xml has more than 4 MiB",
        ),
    ] {
        let error = cells(&file).err().unwrap();
        assert!(error.contains(why), "{error}, in place of {why}");
    }
}

#[test]
fn a_format_that_makes_a_code_of_a_number_is_kept() {
    let shown = [
        (42.0, "\"VIP-\"0000"),
        (12_345_678.0, "0000\\-0000"),
        (1299.0, "#,##0.00"),
        (1.5, "000-0"),
        (7.0, "General"),
    ];
    assert_eq!(
        shown.map(|(value, format)| super::shown::as_code(value, format)),
        [Some("VIP-0042".into()), Some("1234-5678".into()), None, None, None]
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_table_is_the_same_however_it_is_saved(
        rows in prop::collection::vec(prop::collection::vec("[a-c1é茶][a-c ,;\t\"\n<&é茶]{0,6}[a-c1]", 3), 1..5),
        separator in prop::sample::select(b",;\t|".to_vec()),
        ending in prop::sample::select(vec![b'\n', b'\r']),
    ) {
        let rows = [vec![vec!["head".to_owned(), "b".into(), "c".into()]], rows].concat();
        let mut writer = csv::WriterBuilder::new();
        let mut writer = writer.delimiter(separator).terminator(csv::Terminator::Any(ending)).quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
        rows.iter().for_each(|row| writer.write_record(row).unwrap());
        let borrowed: Vec<Vec<&str>> = rows.iter().map(|row| row.iter().map(String::as_str).collect()).collect();
        let borrowed: Vec<&[&str]> = borrowed.iter().map(Vec::as_slice).collect();
        for file in [writer.into_inner().unwrap(), xlsx(&[("a", &borrowed)]), ods(&[("a", &borrowed)])] {
            prop_assert_eq!(cells(&file), Ok(rows.clone()));
        }
    }
}
