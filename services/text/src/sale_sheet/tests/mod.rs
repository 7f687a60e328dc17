//! From a file's bytes to the request.

mod exports;
mod files;
mod rows;
mod values;

use clap::Parser;
use serde_json::Value;

use super::{Options, SaleSheet, sales::Sale, table::SaleTable};

const EXAMPLE: &str = include_str!("../../../../../examples/sales.csv");
/// With these and `HEADER`, a row needs only a name, a price and a stock before `TIMES`.
const USUAL: &str = "--currency USD --tz UTC";
const HEADER: &str = "name,price,stock,starts,ends";
const TIMES: &str = "2030-11-11 20:00,2030-11-11 21:00";

fn sheet(file: impl AsRef<[u8]>, options: &str) -> Result<SaleSheet, String> {
    let (options, now) =
        (Options::parse_from(options.split_whitespace()), "2030-01-01T00:00:00Z".parse().unwrap());
    SaleSheet::read(file.as_ref(), &options, now).map_err(|error| format!("{error:#}"))
}

fn parse(file: impl AsRef<[u8]>, options: &str) -> Result<(SaleTable, Vec<Sale>), String> {
    sheet(file, options).map(|sheet| (sheet.table, sheet.sales))
}

#[track_caller]
fn requests(file: impl AsRef<[u8]>, options: &str) -> Value {
    parse(file, options).unwrap().1.into_iter().map(|sale| sale.request).collect()
}

#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, options: &str, expected: &str) {
    let Err(error) = parse(file, options) else { panic!("accepted, in place of: {expected}") };
    assert!(error.contains(expected), "{error}\nin place of: {expected}");
}
