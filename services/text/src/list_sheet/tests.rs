use proptest::prelude::*;

use super::*;
use crate::sheet::tests::{ods, seeded, xlsx};

fn outcome(
    file: impl AsRef<[u8]>,
    list: ListKind,
    column: Option<&str>,
) -> Result<(Vec<String>, Understood), String> {
    read(file.as_ref(), list, &FileOptions::default(), column).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_gives(list: ListKind, file: impl AsRef<[u8]>, expected: &[&str]) {
    let values = outcome(&file, list, None).map(|(values, _)| values);
    assert_eq!(
        values,
        Ok(expected.iter().map(|it| it.to_string()).collect()),
        "{}",
        file.as_ref().escape_ascii()
    );
}

#[test]
fn buyers_are_read_however_they_were_saved() {
    let utf16: Vec<u8> = "\u{feff}Name\tE-mail\r\nA\ta@x.org\r\nB\tb@x.org"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let texts = [
        "a@x.org\nb@x.org",
        "a@x.org\rb@x.org\r",
        "a@x.org,,\nb@x.org,,",
        "mailto:a@x.org\nb＠x.org;",
        "\u{feff}Email\r\n\r\n a@x.org\u{a0}\r\n\"b@x.org\"\r\n,\r\n",
        "id,Email Address,note\n1,a@x.org,\"two\nlines\"\n2,,\n3,b@x.org\n4,n/a,",
        "sep=;\nname;email\nA, Jr.;a@x.org\nB;b@x.org",
        "ID,Customer email\n1,a@x.org\n2,b@x.org\nTotal,2",
        "Guests\nname;Courriel\nA;a@x.org\nName;Courriel\nB;b@x.org",
        "Guests 2030\nKunden\na@x.org\nb@x.org",
        "Wer,Kontakt\nA,a@x.org\nB,b@x.org",
        "Doe, A <a@x.org>\nRoe, B <b@x.org>",
        "\"Doe, A\" <a@x.org>; B <b@x.org>",
        "Accepts email,Email,Billing email\nyes,a@x.org,c@x.org\nno,b@x.org,d@x.org",
        "Email list\n\nemail\na@x.org\nE-Mail\nb@x.org",
    ];
    let rows: &[&[&str]] =
        &[&["Guests"], &["No.", "メールアドレス"], &["n:1", "a@x.org"], &["n:2", "b@x.org"]];
    let others = [
        utf16,
        b"name;email\nJos\xe9;a@x.org\nB;b@x.org".into(),
        xlsx(&[("a", rows)]),
        ods(&[("a", rows)]),
    ];
    for file in texts.map(Vec::from).into_iter().chain(others) {
        assert_gives(ListKind::Blocked, file, &["a@x.org", "b@x.org"]);
    }
    assert_gives(ListKind::Blocked, "auth0|1\nauth0|2", &["auth0|1", "auth0|2"]);
    assert_gives(ListKind::Blocked, "vip-7\na@x.org", &["vip-7", "a@x.org"]);
    assert_gives(ListKind::Blocked, "id,name\n17,Ann", &["17"]);
    assert_gives(ListKind::Blocked, "u1\nismail_k\nu3", &["u1", "ismail_k", "u3"]);
    assert_gives(ListKind::Blocked, "buyer,name\n17,Suma,\nu18,Ann", &["17", "u18"]);
    assert_gives(ListKind::Blocked, "Email list\nAnn,a@x.org\nBo,b@x.org", &["a@x.org", "b@x.org"]);
    assert_gives(ListKind::Blocked, "customer_email\na@x.org", &["a@x.org"]);
}

#[test]
fn codes_are_read_however_they_were_saved() {
    let rows: &[&[&str]] = &[&["Gutschein-Code"], &["z:007"], &["AAA1"]];
    let texts = [
        "007\nAAA1",
        "Promo code\n'007\nAAA1",
        "code\n\"=\"\"007\"\"\"\ncode\nAAA1",
        "code,value\n007,10\nAAA1,10\nGrand total,20",
        "Coupon,Promo code\n10% off,007\n10% off,AAA1",
        "November coupons\n\nZip code;优惠券码\n1;007\n2;AAA1\nSumme;2",
        "Gutscheincodes\n007\nAAA1\nTotal: 2",
    ];
    for file in texts.map(Vec::from).into_iter().chain([xlsx(&[("a", rows)]), ods(&[("a", rows)])])
    {
        assert_gives(ListKind::Codes, file, &["007", "AAA1"]);
    }
    assert_gives(ListKind::Access, "MYCODE\nTOTAL\nFAN-CODE", &["MYCODE", "TOTAL", "FAN-CODE"]);
    assert_gives(ListKind::Codes, "Tiger\nBarcode\nLion", &["Tiger", "Barcode", "Lion"]);
    assert_gives(ListKind::Codes, "KXQPWMZR\nA7B9C2D4", &["KXQPWMZR", "A7B9C2D4"]);
    assert_gives(ListKind::Codes, "new\nGift-7", &["new", "Gift-7"]);
    assert_gives(ListKind::Codes, "code,applies to\nFREESHIP,Subtotal", &["FREESHIP"]);
}

#[test]
fn what_could_be_misread_is_refused_with_its_line() {
    let (buyers, codes) = (ListKind::Invited, ListKind::Codes);
    let error: &[&[&str]] = &[&["code"], &["e:#N/A"], &["n:12345678901234567"]];
    let texts = [
        (buyers, "a@x.org\nc@x.org\n\nAnn,b@x.org", "line 4: it has more cells"),
        (buyers, "email,name\na@x.org,\"A\nb@x.org,B", "line 2: a quotation mark"),
        (buyers, "email,name\na@x.org,\"A\nb@x.org,\"B\nc@x.org,C", "line 2: a quotation mark"),
        (
            buyers,
            "email,note\na@x.org,\"two\nlines\"\nann.x.org,",
            "line 4, column A (email), \"ann.x.org\": this is no e-mail address",
        ),
        (buyers, "a@x.org\nemail\nb@x.org", "line 1: it looks like data"),
        (buyers, "@x.org", "a whole domain"),
        (codes, "1. AAA1\n2. BBB2", "a list's number"),
        (codes, "value\nkxqpwmzr\nqwhzmnbv", "unlike the rest"),
        (buyers, "ID,Email\n1,\n2,", "not clear which column"),
        (
            buyers,
            "buyer,invited by\n17,a@x.org",
            "choose one of buyer (such as \"17\"), invited by",
        ),
        (buyers, "[\"a@x.org\"]", "it is JSON"),
        (buyers, "email\n", "the file has no values"),
        (
            codes,
            "sep=,\n1.23457E+15",
            "line 2, column A, \"1.23457E+15\": the spreadsheet has rounded",
        ),
        (
            codes,
            "code\nAAA1\n#BEZUG!",
            "line 3, column A (code), \"#BEZUG!\": this is a formula's error",
        ),
        (codes, "Prizes\nAAA1\nBBB2", "line 1, column A, \"Prizes\": it is unlike the rest"),
        (
            codes,
            "AAA1\nBBB2\nsent on Monday",
            "line 3, column A, \"sent on Monday\": this has a space",
        ),
        (codes, "Coupon,Promo code\nSPRING,AAA1\nSUMMER,BBB2", "not clear which column"),
        (codes, "AAA1,10\nBBB2,20", "not clear which column"),
        (codes, "Voucher list,,\nNo,Name,Secret\n1,Ann,X7K2", "not clear which column"),
        (
            codes,
            "Voucher list\nSecret\nAAA1\nBBB2",
            "line 2, column A, \"Secret\": it is unlike the rest",
        ),
        (buyers, "u17\nbuyer\nu19", "line 1: it looks like data"),
    ];
    let books = [xlsx(&[("a", error)]), ods(&[("a", error)])];
    let books = books.into_iter().flat_map(|it| {
        [(codes, it.clone(), "row 2, column A (code), \"#N/A\""), (codes, it, "has rounded")]
    });
    for (list, file, why) in
        texts.map(|(list, text, why)| (list, Vec::from(text), why)).into_iter().chain(books)
    {
        let outcome = outcome(&file, list, None);
        assert!(outcome.as_ref().is_err_and(|error| error.contains(why)), "{why}: {outcome:?}");
    }
}

#[test]
fn it_says_what_it_understood_and_takes_an_answer_to_its_question() {
    let (_, understood) =
        outcome(b"Guests\nName;Email\nJos\xe9;a@x.org\nBo;\nCy;vip-7", ListKind::Invited, None)
            .unwrap();
    let Understood { encoding, columns, skipped_columns, first, count, skipped, notes, .. } =
        understood;
    assert_eq!((encoding.unwrap().as_str(), count), ("windows-1252", 2));
    assert_eq!(
        [columns, skipped_columns, first, skipped].concat(),
        ["Email", "Name", "a@x.org", "vip-7", "line 1: a title", "line 4: no value"]
    );
    assert!(notes[0].starts_with("line 5, column B"));
    for (file, column) in [("Prizes\nAAA1", "prizes"), ("B,AAA1", "b")] {
        assert_eq!(outcome(file, ListKind::Codes, Some(column)).unwrap().0, ["AAA1"]);
    }
    assert!(
        outcome("SAVE5\nSAVE10\nSAVE15\nSAVE20", ListKind::Codes, None).unwrap().1.notes[0]
            .contains("unlike the rest")
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_list_gives_its_values_and_nothing_else(
        codes in prop::collection::btree_set("[A-F]{2}[0-9][A-F0-9]{3}", 1..8),
        is_for_buyers: bool,
        title in prop::sample::select(vec!["", "November 2030\n\n", "Exported;2030-10-01\n"]),
        total in prop::sample::select(vec!["", "Total;3\n", ";Summe\n"]),
        separator in prop::sample::select(vec![",", ";", "\t"]),
    ) {
        let (list, heading, domain) = if is_for_buyers { (ListKind::Blocked, "Kunden-E-Mail", "@x.org") } else { (ListKind::Codes, "Promo code", "") };
        let values: Vec<_> = codes.iter().map(|code| format!("{code}{domain}")).collect();
        let rows: String = values.iter().zip(1..).map(|(value, id)| format!("{id};{value}\n")).collect();
        let file = format!("{title}ID;{heading}\n{rows}ID;{heading}\n{total}").replace(';', separator);
        prop_assert_eq!(outcome(&file, list, None).map(|(values, _)| values), Ok(values), "{}", file);
    }
}
