//! `seckill sale import`: bytes become text, a table, and then the sales of one request.

mod cells;
mod columns;
mod currency;
mod encoding;
mod mistakes;
mod numbers;
mod records;
mod report;
mod sales;
mod submit;
mod table;
mod terms;
#[cfg(test)]
mod tests;
mod times;

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use encoding_rs::Encoding;
use seckill_platform::api_client::ApiClient;

use self::{mistakes::Mistakes, sales::Sale, table::Table};
use crate::operator::when;

/// Room for the largest request in any encoding.
const MAX_FILE_MIB: usize = 16;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A CSV file with the columns name, price, stock, starts and ends, or - for standard input
    file: PathBuf,

    /// Check the file and show its sales, but create none
    #[arg(long)]
    dry_run: bool,

    /// The zone of rows that name none, such as Asia/Shanghai
    #[arg(long, value_name = "ZONE", value_parser = when::parse_zone)]
    tz: Option<Tz>,

    /// The ISO 4217 code for rows that name none
    #[arg(long, value_name = "CODE", value_parser = currency::parse)]
    currency: Option<String>,

    /// How to read a date such as 03/11/2030
    #[arg(long, value_name = "ORDER", ignore_case = true)]
    date_order: Option<times::DateOrder>,

    /// How to read a number such as 1,299
    #[arg(long, value_name = "MARK", ignore_case = true)]
    decimal_mark: Option<numbers::Mark>,

    /// Such as windows-1252, big5 or shift_jis [default: UTF-8, UTF-16 or GBK, as detected]
    #[arg(long, value_name = "NAME", value_parser = encoding::parse)]
    encoding: Option<&'static Encoding>,

    /// A column to leave unread, by its heading; repeat it for each
    #[arg(long, value_name = "HEADING")]
    ignore_column: Vec<String>,
}

pub async fn run(api: &ApiClient, args: &Args, as_json: bool) -> anyhow::Result<()> {
    let unchanged = || format!("nothing was imported from {}", args.file.display());
    let bytes = read(&args.file).with_context(unchanged)?;
    let (table, sales) = parse(&bytes, args, Utc::now()).with_context(unchanged)?;
    match submit::submit(api, &table, &sales, args.dry_run).await? {
        Ok(created) => report::print(&sales, created, args.dry_run, as_json),
        Err(mistakes) => Err(mistakes).with_context(unchanged),
    }
}

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let (mut bytes, limit) = (Vec::new(), MAX_FILE_MIB << 20);
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= limit, "it is larger than {MAX_FILE_MIB} MiB: split it");
    Ok(bytes)
}

fn parse(bytes: &[u8], args: &Args, now: DateTime<Utc>) -> anyhow::Result<(Table, Vec<Sale>)> {
    let text = encoding::decode(bytes, args.encoding)?;
    let mut mistakes = Mistakes::default();
    let table = Table::read(&text, &args.ignore_column, &mut mistakes)?;
    let sales = sales::read(&table, args, now, &mut mistakes);
    ensure!(mistakes.is_empty(), mistakes);
    ensure!(!sales.is_empty(), "there is no sale below the header");
    let (count, limit) = (sales.len(), submit::MAX_SALES);
    ensure!(count <= limit, "it has {count} sales, and one import takes {limit}: split it");
    Ok((table, sales))
}
