use std::path::PathBuf;

use chrono_tz::Tz;
use encoding_rs::Encoding;
use seckill_text::{
    sheet::{currency, encoding, numbers, times},
    when,
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A CSV file with the columns name, price, stock, starts and ends, or - for standard input
    pub file: PathBuf,

    /// Check the file and show its sales, but create none
    #[arg(long)]
    pub dry_run: bool,
    /// The campaign that the sales join
    #[arg(long, value_parser = crate::paths::parse_id)]
    pub campaign: Option<String>,

    /// The zone of rows that name none, such as Asia/Shanghai
    #[arg(long, value_name = "ZONE", value_parser = when::parse_zone)]
    pub tz: Option<Tz>,

    /// The ISO 4217 code for rows that name none
    #[arg(long, value_name = "CODE", value_parser = currency::parse)]
    pub currency: Option<String>,

    /// How to read a date such as 03/11/2030
    #[arg(long, value_name = "ORDER", ignore_case = true)]
    pub date_order: Option<times::DateOrder>,

    /// How to read a number such as 1,299
    #[arg(long, value_name = "MARK", ignore_case = true)]
    pub decimal_mark: Option<numbers::Mark>,

    /// Such as windows-1252, big5 or shift_jis [default: UTF-8, UTF-16 or GBK, as detected]
    #[arg(long, value_name = "NAME", value_parser = encoding::parse)]
    pub encoding: Option<&'static Encoding>,

    /// A column to leave unread, by its heading; repeat it for each
    #[arg(long, value_name = "HEADING")]
    pub ignore_column: Vec<String>,
}
