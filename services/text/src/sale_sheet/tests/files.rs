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
        utf16("", u16::to_le_bytes),
        utf16("", u16::to_be_bytes),
        GBK.encode(EXAMPLE).0.into(),
        GBK.encode(&format!("{chinese}\n{body}")).0.into(),
    ];
    for file in texts.map(String::into_bytes).into_iter().chain(encoded) {
        assert_eq!(requests(&file, ""), requests(EXAMPLE, ""), "{}", file.escape_ascii());
    }
}

#[test]
fn another_encoding_is_never_taken_for_gbk() {
    for (name, encoding) in [
        ("Crème", WINDOWS_1252),
        ("PROMOÇÃO", WINDOWS_1252),
        ("Чайник", WINDOWS_1251),
        ("무선 키보드", EUC_KR),
        ("キーボード", SHIFT_JIS),
        ("無線鍵盤", BIG5),
    ] {
        let text = format!("{HEADER}\n{name},1,1,{TIMES}");
        let file = encoding.encode(&text).0;
        assert_refused(&file, USUAL, "line 2 is not UTF-8");
        let sales = requests(&file, &format!("{USUAL} --encoding {}", encoding.name()));
        assert_eq!(sales[0]["item"]["name"], name);
        assert_refused(&file, "--encoding utf-8", "line 2 is not valid UTF-8");
    }
}

#[test]
fn a_file_without_sales_says_what_it_is() {
    assert_refused("", "", "it is empty");
    assert_refused(b"PK\x03\x04\x14\0", "", "it is a workbook");
    assert_refused(format!("Mug,1,1,{TIMES}"), "", "no row has headings");
    assert_refused(HEADER, USUAL, "there is no sale below the header");
}

#[test]
fn a_column_is_known_or_ignored_by_name() {
    let file = format!("{HEADER},Notes\nMug,1,1,{TIMES},ask Ann");
    assert_refused(&file, USUAL, "row 1, column F (Notes): unknown column");
    assert_eq!(requests(&file, &format!("{USUAL} --ignore-column notes"))[0]["price"], 100);
    assert_refused(file.replace("Notes", "qty"), USUAL, "an earlier column is the stock too");
    assert_refused(file.replace("Notes", "a\x1bb"), USUAL, "column F (a b)");
    assert_refused(file.replace("stock", "stock (k)"), USUAL, "(stock (k)): unknown column");
    assert_refused(file.replace("Notes", ""), USUAL, "\"ask Ann\" is in a column without");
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
    assert_refused(sorted, USUAL, "row 1: it looks like a sale");
}

#[test]
fn all_mistakes_come_together_with_the_spreadsheets_rows() {
    let file = format!(
        "Title\n\n{HEADER},description\nMug,1.999,,{TIMES},\"two\nlines\"\n\n,\x1b[0m1,1,{TIMES}"
    );
    let expected = [
        "4 mistakes",
        "row 4, column B (price), \"1.999\": this is 1.999 with --decimal-mark point and 1999 with \
         --decimal-mark comma: add one of them, or write it another way",
        "row 4, column C (stock): it is empty: fill it in",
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
