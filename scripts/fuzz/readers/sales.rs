//! The import. A sale that is taken has all that a request needs.
#![no_main]

use chrono::DateTime;
use seckill_text::sale_sheet::{Options, SaleSheet};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let given =
        [("currency", "EUR"), ("tz", "Europe/Paris"), ("starts", "now"), ("duration", "1h")];
    let options = Options::named(given.into_iter().take(file.len() % 3 + 2)).unwrap();
    for sale in
        SaleSheet::read(file, &options, DateTime::UNIX_EPOCH).into_iter().flat_map(|it| it.sales)
    {
        assert!(
            ["currency", "starts_at", "ends_at"]
                .iter()
                .all(|field| sale.request[field].is_string())
        );
    }
});
