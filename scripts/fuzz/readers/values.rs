//! The parsers of values. What they give, written out, reads as the same.
#![no_main]

use chrono::DateTime;
use seckill_text::{money, values, zone::Zone};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for currency in ["USD", "JPY", "KWD"] {
        if let Ok(amount) = values::amount(text, currency) {
            assert_eq!(
                values::amount(&money::display(amount, currency), currency).unwrap(),
                amount
            );
        }
    }
    if let Ok(address) = values::address::parse(text) {
        assert!(address.matches('@').count() == 1 && !address.contains(' '));
    }
    let zone = Zone::parse(text).unwrap_or(Zone::stored("Europe/Paris"));
    let _ = (
        values::count::<i64>(text),
        values::duration(text),
        values::time(text, Some(zone), DateTime::UNIX_EPOCH),
    );
});
