use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use serde_json::json;

use super::*;

fn separated_by(separator: &str) -> String {
    EXAMPLE.replace(", ", "\0").replace(',', separator).replace('\0', ", ")
}

#[test]
fn the_example_gives_its_four_sales() {
    let sales = requests(EXAMPLE, "");
    let keyboard = json!({
        "reference": "nov-keyboard", "item": { "name": "Keyboard, wireless" }, "sku": "KB-75",
        "price": 1999, "list_price": 4999, "currency": "USD", "stock": 100,
        "starts_at": "2030-11-29T14:00:00Z", "ends_at": "2030-11-29T15:00:00Z",
        "time_zone": "America/New_York", "max_quantity": 2, "pay_within_secs": 600,
    });
    assert_eq!(sales[0], keyboard);
    let sizes = json!([
        { "name": "41", "sku": "SH-41", "price": 129_950, "list_price": 189_900, "stock": 2000 },
        { "name": "42", "sku": "SH-42", "price": 134_900, "list_price": 189_900, "stock": 1500 },
    ]);
    assert_eq!(sales[1]["variants"], sizes);
    assert_eq!([&sales[2]["price"], &sales[3]["price"]], [4980, 12_750]);
    assert_eq!(sales[4], Value::Null);
}

#[test]
fn files_as_people_save_them_give_the_same_sales() {
    let (header, body) = EXAMPLE.split_once('\n').unwrap();
    let chinese =
        "活动编号,商品名称*,规格,货号,秒杀价,原价,币种,库存,开始时间,结束时间,时区,限购,支付时限";
    let texts = [
        format!("\u{FEFF}{EXAMPLE}"),
        EXAMPLE.replace('\n', "\r\n"),
        EXAMPLE.replace('\n', "\r"),
        EXAMPLE.trim_end().to_owned(),
        EXAMPLE.replace('\n', "\n\n,,,\n  \n"),
        EXAMPLE.replace('\n', ",\n"),
        EXAMPLE.replace('é', "e\u{301}"),
        separated_by(" , "),
        EXAMPLE.replace("é s", "é\u{A0}s"),
        separated_by("\t"),
        separated_by(";").replace('.', ",").replace("1299", "1.299"),
        format!("sep=~\n{}", separated_by("~")),
        format!("\"Big\" sales; November\nName,Ann\nExported,2030-10-01\n\n{EXAMPLE}"),
        format!("{}\n{body}{}", header.to_uppercase().replace(' ', "_"), "\u{1A}"),
        format!("{EXAMPLE}{header}\n"),
        format!("{chinese}\n{body}"),
    ];
    let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("{mark}{}", separated_by("\t")).encode_utf16().flat_map(bytes).collect()
    };
    let encoded = [
        utf16("\u{FEFF}", u16::to_le_bytes),
        utf16("\u{FEFF}", u16::to_be_bytes),
        GBK.encode(EXAMPLE).0.into(),
        GBK.encode(&format!("{chinese}\n{body}")).0.into(),
    ];
    for file in texts.map(String::into_bytes).into_iter().chain(encoded) {
        assert_eq!(requests(&file, ""), requests(EXAMPLE, ""), "{}", file.escape_ascii());
    }
}

#[test]
fn another_encoding_is_detected_and_named() {
    for (name, encoding) in [
        ("Crème", WINDOWS_1252),
        ("Kaffeemühle", WINDOWS_1252),
        ("PROMOÇÃO", WINDOWS_1252),
        ("Чайник", WINDOWS_1251),
        ("무선 키보드", EUC_KR),
        ("운동화", EUC_KR),
        ("キーボード", SHIFT_JIS),
        ("無線鍵盤", BIG5),
        ("限量球鞋", GBK),
        ("茶杯", GBK),
        ("无线键盘", GBK),
        ("运动鞋", GBK),
        ("手机", GBK),
        ("咖啡", GBK),
        ("耳机", GBK),
    ] {
        let text = format!("{HEADER}\n{name},1,1,{TIMES}");
        let file = encoding.encode(&text).0;
        let options = if encoding == GBK { "--currency CNY --tz UTC" } else { USUAL };
        let understood = sheet(&file, options).unwrap().understood;
        assert_eq!(
            (understood.first, understood.encoding),
            (vec![name.into()], Some(encoding.name().into()))
        );
        let sales = requests(&file, &format!("{USUAL} --encoding {}", encoding.name()));
        assert_eq!(sales[0]["item"]["name"], name);
        assert_refused(&file, "--encoding utf-8", "line 2 is not valid UTF-8");
    }
    let unmarked: Vec<u8> = EXAMPLE.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_refused(&unmarked, "", "--encoding utf-16le");
    assert_eq!(requests(&unmarked, "--encoding utf-16le"), requests(EXAMPLE, ""));
}

#[test]
fn a_file_without_sales_says_what_it_is() {
    assert_refused("", "", "it is empty");
    assert_refused(b"PK\x03\x04\x14\0", "", "it is not a workbook that can be read");
    assert_refused(format!("Mug,1,1,{TIMES}"), "", "no row has headings");
    assert_refused(HEADER, USUAL, "there is no sale below the header");
}

#[test]
fn an_unknown_column_is_listed_and_skipped() {
    let file = format!("{HEADER},Notes,a\x1bb,\nMug,1,1,{TIMES},ask Ann,,x");
    assert_eq!(sheet(&file, USUAL).unwrap().understood.skipped_columns, ["Notes", "a b", "H"]);
    assert_refused(file.replace("Notes", "qty"), USUAL, "\"stock\" is the stock too");
    assert_eq!(
        requests(file.replace("Notes", "qty"), &format!("{USUAL} --ignore-column QTY"))[0]["stock"],
        1
    );
    assert_refused(file.replace("stock", "stock (k)"), USUAL, "add a column \"stock\"");
    assert_refused("name,price,stock,starts", USUAL, "add a column \"ends\" or \"duration\"");
}

#[test]
fn a_row_that_would_shift_or_vanish_is_refused() {
    let split = format!("name,starts,ends,price,stock,sku\nMug,{TIMES},19,99,5,");
    assert_refused(split, USUAL, "row 2: it has 7 cells and the header 6");
    for description in ["\"Big mug", "\"Big\" mug"] {
        let file = format!("{HEADER},description\nMug,1,1,{TIMES},{description}\nCup,1,1,{TIMES},");
        assert_refused(file, USUAL, "row 2: a quotation mark is out of place");
    }
    let sorted = format!("Mug,1,1,{TIMES}\n{HEADER}\nPot,1,1,{TIMES}");
    assert_refused(sorted, USUAL, "row 1: it looks like data");
}

#[test]
fn all_mistakes_come_together_with_the_spreadsheets_rows() {
    let file = format!(
        "Title\n\n{HEADER},description\nMug,1.999,,{TIMES},\"two\nlines\"\n\n,\x1b[0m1,1,{TIMES}"
    );
    let expected = [
        "4 mistakes",
        "row 4, column B (price), \"1.999\": this could be 1.999 or 1999: write it another way, or add --decimal-mark point or comma",
        "row 4, column C (stock): it is empty: fill it in, or add --stock",
        "row 6, column A (name): it is empty: fill it in",
        "row 6, column B (price), \" [0m1\": ",
    ];
    assert_refused(file, USUAL, &expected.join("\n  "));
}

#[test]
fn no_damage_to_a_file_makes_it_panic() {
    for at in 0..EXAMPLE.len() {
        let (before, after) = EXAMPLE.as_bytes().split_at(at);
        let extra = ["\"", ",", "\n", "：", "é", "99999999999999999999", "-", "."][at % 8];
        let _ = parse(before, "");
        let _ = parse([before, extra.as_bytes(), after].concat(), "");
    }
}

#[test]
fn a_mistake_in_many_rows_is_one_message() {
    let rows: String =
        (100..400).map(|number| format!("\nMug {number},1.{number}1x,1,{TIMES}")).collect();
    let error = parse(format!("{HEADER}{rows}"), USUAL).err().unwrap();
    assert!(
        error.starts_with("1 mistake\n") && error.ends_with("(also rows 3, 4, 5 and 296 more)"),
        "{error}"
    );
}

#[test]
fn a_date_and_its_time_of_day_can_have_a_column_each() {
    for (headings, cells) in [
        ("start date,start time,duration", "2030-07-13,20:00,1h"),
        ("Startzeit,Startdatum,Enddatum,Endzeit", "20 Uhr,13. Juli 2030,13.07.2030 00:00,21:00"),
        ("date,start time,end time", "July 13th 2030,8pm,9 PM"),
    ] {
        let sale = &requests(format!("name,price,stock,{headings}\nMug,1,1,{cells}"), USUAL)[0];
        assert_eq!(
            [&sale["starts_at"], &sale["ends_at"]],
            ["2030-07-13T20:00:00Z", "2030-07-13T21:00:00Z"]
        );
    }
}

#[test]
fn a_sale_that_has_ended_is_refused_or_in_an_update_left_out() {
    let file = format!("{HEADER}\nMug,1,1,2020-01-01 10:00,2020-01-01 11:00\nPot,1,1,{TIMES}");
    assert_refused(&file, USUAL, "row 2: the sale would have ended already");
    assert_eq!(
        sheet(&file, &format!("{USUAL} --update")).unwrap().understood.skipped,
        ["row 2: a sale that has ended"]
    );
}

#[test]
fn a_workbooks_numbers_and_times_are_exact() {
    use crate::sheet::tests::{ods, xlsx};
    let rows: &[&[&str]] = &[
        &["Prices"],
        &[],
        &["", "name", "price", "stock", "sku", "starts", "duration"],
        &["", "Tea & set", "n:12.75", "n:1000", "z:007", "d:2030-11-11T00:00:00", "t:5400"],
        &["", "Pot", "n:1.2990000000000002", "n:1", "", "d:2030-11-11T20:00:00", "1h"],
    ];
    let notes: &[&[&str]] = &[&["Ask Ann"]];
    for book in [xlsx, ods] {
        let file = book(&[("Notes", notes), ("Sales", rows)]);
        let sales = requests(&file, "--currency KWD --tz UTC --decimal-mark comma");
        let expected = json!({
            "item": { "name": "Tea & set" }, "price": 12_750, "stock": 1000, "sku": "007", "currency": "KWD",
            "starts_at": "2030-11-11T00:00:00Z", "ends_at": "2030-11-11T01:30:00Z", "time_zone": "UTC",
        });
        assert_eq!((&sales[0], &sales[1]["price"]), (&expected, &json!(1299)));
        assert_refused(&file, USUAL, "row 5, column C (price), \"1.299\": USD has 2 decimals");
        let two = book(&[("May", rows), ("June", rows)]);
        assert_refused(&two, USUAL, "it has the sheets \"May\", \"June\": choose one with --sheet");
        assert_eq!(requests(&two, "--currency KWD --tz UTC --sheet june")[0], expected);
    }
}

#[test]
fn a_headings_unit_counts_and_what_is_passed_over_gets_a_note() {
    let file = "name,Preis (inkl. MwSt.),库存（件）,Start (UTC+8),Duration (min),Member price\nMug,5,2,2030-12-01 10:00,30,4\nPot,5,,2030-12-01 10:00,1h,";
    let sheet = sheet(file, &format!("{USUAL} --stock 9")).unwrap();
    let [mug, pot] = [0, 1].map(|at| &sheet.sales[at].request);
    assert_eq!(
        json!([mug["price"], mug["stock"], mug["ends_at"], pot["stock"]]),
        json!([500, 2, "2030-12-01T02:30:00Z", 9])
    );
    let notes = sheet.understood.notes.join("\n");
    assert!(
        notes.contains("(Member price): this column is not read")
            && notes.contains("row 3, column C"),
        "{notes}"
    );
}
