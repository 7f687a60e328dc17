//! From a file's bytes to the request.

mod files;
mod rows;
mod values;

use clap::Parser;
use serde_json::Value;

use super::{args::Args, run, sales::Sale, table::Table};

const EXAMPLE: &str = include_str!("../../../../../../examples/sales.csv");
/// With these and `HEADER`, a row needs only a name, a price and a stock before `TIMES`.
const USUAL: &str = "--currency USD --tz UTC";
const HEADER: &str = "name,price,stock,starts,ends";
const TIMES: &str = "2030-11-11 20:00,2030-11-11 21:00";

#[derive(Parser)]
struct Command {
    #[command(flatten)]
    args: Args,
}

fn parse(file: impl AsRef<[u8]>, options: &str) -> Result<(Table, Vec<Sale>), String> {
    let words = ["import", "sales.csv"].into_iter().chain(options.split_whitespace());
    let (args, now) = (Command::parse_from(words).args, "2030-01-01T00:00:00Z".parse().unwrap());
    run::parse(file.as_ref(), &args, now).map_err(|error| format!("{error:#}"))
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
