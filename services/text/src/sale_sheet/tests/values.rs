use serde_json::json;

use super::*;

/// A file of one sale, with one cell changed or added.
fn file(heading: &str, cell: &str) -> String {
    let usual = ["Mug", "1", "1", "2030-01-01 00:00", "2040-01-01 00:00"];
    let others = HEADER.split(',').zip(usual).filter(|(other, _)| *other != heading);
    let (headings, cells): (Vec<_>, Vec<_>) = others.chain([(heading, cell)]).unzip();
    format!("{}\n{}", headings.join("\t"), cells.join("\t"))
}

#[test]
fn amounts_are_exact_in_every_notation() {
    for (cell, options, amount) in [
        ("19,9", "EUR", 1990),
        ("1.999,- €", "EUR", 199_900),
        ("\\980", "JPY", 980),
        ("1.299,50 €", "EUR", 129_950),
        ("1\u{A0}299,50", "EUR", 129_950),
        ("CHF 1'299.50", "CHF", 129_950),
        ("$1,299.50", "USD", 129_950),
        ("19.9900", "USD", 1999),
        ("Rs.1,29,999", "INR", 12_999_900),
        ("￥１９．９", "CNY", 1990),
        ("99元", "rmb", 9900),
        ("1,500,000", "JPY", 1_500_000),
        ("1500.00", "JPY", 1500),
        ("1,500", "JPY --decimal-mark point", 1500),
        ("1.500", "JPY --decimal-mark comma", 1500),
        ("1.500", "KWD", 1500),
        ("0,250", "KWD", 250),
        ("1,500", "KWD --decimal-mark comma", 1500),
        ("1,500", "KWD --decimal-mark point", 1_500_000),
    ] {
        let sales = requests(file("price", cell), &format!("--tz UTC --currency {options}"));
        assert_eq!(sales[0]["price"], amount, "{cell}");
    }
}

#[test]
fn a_doubtful_amount_is_refused() {
    for (cell, options, expected) in [
        ("1,299", "USD", "could be 1299 or 1.299: write it another way, or add --decimal-mark"),
        ("1.500", "JPY", "could be 1.5 or 1500"),
        ("1,500", "KWD", "could be 1500 or 1.5"),
        ("19,99", "USD --decimal-mark point", "does not agree with --decimal-mark"),
        ("19.5", "JPY", "JPY has 0 decimals"),
        ("€19", "USD", "\"€\" is no sign of the sale's currency, USD"),
        ("19万", "CNY", "\"万\" is no sign"),
        ("$.99", "USD", "write a plain number"),
        ("12 34", "USD", "write a plain number"),
        ("-5", "USD", "0 or more"),
        ("1.23E+11", "USD", "may have rounded"),
    ] {
        assert_refused(file("price", cell), &format!("--tz UTC --currency {options}"), expected);
    }
    assert_refused(file("price", "1.500").replace('\t', ";"), "--currency KWD", "or 1500");
}

#[test]
fn other_prices_settle_thousands_but_never_shrink_a_number() {
    let file = |first: &str, second: &str| {
        format!("{HEADER}\nMug,\"{first}\",1,{TIMES}\nPot,\"{second}\",\"{second}\",{TIMES}")
    };
    for (first, second) in [("19.99", "1,200"), ("19,99", "1.200")] {
        let pot = &requests(file(first, second), USUAL)[1];
        assert_eq!([&pot["price"], &pot["stock"]], [120_000, 1200]);
    }
    assert_refused(file("19.99", "1.000"), USUAL, "(stock), \"1.000\": this could be 1 or");
    let mixed = format!("{}\nCup,\"5,50\",1,{TIMES}", file("19.99", "1,200"));
    assert_refused(mixed, USUAL, "\"1,200\": this could be 1200 or");
}

#[test]
fn the_currency_is_named_somewhere() {
    assert_refused(file("price", "1"), "--tz UTC", "row 1: currency: name it");
    assert_refused(file("currency", "$"), USUAL, "\"$\": $ is not an ISO 4217");
    let headed = |unit: &str| file("price", "5").replace("price", &format!("价格（{unit}）"));
    assert_eq!(requests(headed("JPY"), USUAL)[0]["currency"], "JPY");
    assert_eq!(requests(headed("元"), "--tz UTC --currency CNY")[0]["price"], 500);
    assert_refused(headed("分"), "--tz UTC --currency CNY", "\"分\" is no sign");
}

#[test]
fn times_are_read_as_spreadsheets_write_them() {
    for (cell, options, instant) in [
        ("2030/11/3 20:00", "", "2030-11-03T12:00"),
        ("2030年11月3日 下午8:00", "", "2030-11-03T12:00"),
        ("2030-11-03T20:00:00.000Z", "", "2030-11-03T20:00"),
        ("2030-11-03 20:00 -05:30", "", "2030-11-04T01:30"),
        ("2030-11-03 20:00 GMT+1", "", "2030-11-03T19:00"),
        ("2030-11-03 24:00", "--date-order dmy", "2030-11-03T16:00"),
        ("3-Nov-2030 12:30 AM", "", "2030-11-02T16:30"),
        ("November 3, 2030 12:30 pm", "", "2030-11-03T04:30"),
        ("13.11.2030 20:00", "", "2030-11-13T12:00"),
        ("11/13/2030 8:00:00 PM", "", "2030-11-13T12:00"),
        ("11/11/2030 20:00", "", "2030-11-11T12:00"),
        ("03/11/2030 20:00", "--date-order dmy", "2030-11-03T12:00"),
        ("3/11/30 20:00", "--date-order mdy", "2030-03-11T12:00"),
        ("31/3/11 20:00", "--date-order ymd", "2031-03-11T12:00"),
        ("in 2h", "", "2030-01-01T02:00"),
    ] {
        let options = format!("--currency USD --tz Asia/Shanghai {options}");
        let sales = requests(file("starts", cell), &options);
        assert_eq!(sales[0]["starts_at"], format!("{instant}:00Z"), "{cell}");
    }
}

#[test]
fn a_doubtful_time_is_refused() {
    for (cell, options, expected) in [
        (
            "03/11/2030 20:00",
            "",
            "could be 2030-11-03 or 2030-03-11: write the year first, or add --date-order",
        ),
        ("13/11/30 20:00", "", "write the year in full"),
        ("13/11/2030 20:00", "--date-order mdy", "no such date in the order"),
        ("2030-02-30 20:00", "", "no such date"),
        ("2030-11-03", "", "a date and a time of day"),
        ("47790.8333", "", "format the column as a date"),
        ("2030-11-03 24:30", "", "no such time"),
        ("2030-11-03 20:00 AM", "", "no such time"),
        ("2030-11-03 20:00 CST", "", "write the offset"),
        ("2030-11-03 20:00-21:00 daily", "", "write the offset"),
        ("2030-11-03 20:00", "", "it has no zone"),
        ("2030-10-27 02:30", "--tz Europe/Paris", "comes twice"),
        ("2041-01-01 00:00", "--tz UTC", "must end after it starts"),
    ] {
        assert_refused(file("starts", cell), &format!("--currency USD {options}"), expected);
    }
}

#[test]
fn other_cells_give_their_fields() {
    for (heading, cell, field, value) in [
        ("stock", "12.0", "stock", json!(12)),
        ("pay within", "15M", "pay_within_secs", json!(900)),
        ("pay within", "1小时30分钟", "pay_within_secs", json!(5400)),
        ("pay within", "0:15:00", "pay_within_secs", json!(900)),
        ("pay_within_secs", "90", "pay_within_secs", json!(90)),
        ("sku", "=\"007\"", "sku", json!("007")),
        ("sku", "12E3", "sku", json!("12E3")),
        ("tz", "america/new york", "time_zone", json!("America/New_York")),
        ("visibility", "Draft", "visibility", json!("draft")),
        ("send mail", "FALSE", "send_mail", json!(false)),
        (
            "description",
            "\"a \"\"b\"\"\r\nc\"",
            "item",
            json!({ "name": "Mug", "description": "a \"b\"\nc" }),
        ),
    ] {
        assert_eq!(requests(file(heading, cell), USUAL)[0][field], value, "{cell}");
    }
    let by_id = file("name", "'482113907154420377").replace("name", "item id");
    assert_eq!(requests(by_id, USUAL)[0]["item_id"], "482113907154420377");
    let lasting = file("ends", "90m").replace("ends", "duration");
    assert_eq!(requests(lasting, USUAL)[0]["ends_at"], "2030-01-01T01:30:00Z");
}

#[test]
fn other_damaged_cells_are_refused() {
    for (heading, cell, expected) in [
        ("item id", "4.82114E+17", "has rounded it"),
        ("sku", "6,90123E+12", "has rounded it"),
        ("item id", "7", "the row has an item id"),
        ("name", "482113907154420377", "looks like an id"),
        ("name", "#N/A", "a formula's error"),
        ("name", "Caf\u{FFFD}", "has lost a character"),
        ("stock", "1.5", "write a whole number"),
        ("pay within", "15", "write a duration"),
        ("pay within", "15:00", "hours or minutes"),
        ("duration", "1h", "another column says otherwise"),
        ("visibility", "hidden", "write public, unlisted or draft"),
        ("send mail", "maybe", "write yes or no"),
    ] {
        assert_refused(file(heading, cell), USUAL, expected);
    }
}
