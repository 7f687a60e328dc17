//! What a file may leave open.

use chrono::TimeDelta;

use crate::{
    sheet::FileOptions,
    values::{self, currency, dates, numbers},
    zone::Zone,
};

#[derive(clap::Parser)]
#[command(no_binary_name = true)]
#[group(skip)]
pub struct Options {
    /// Change the sales that an earlier import has made, where the file differs
    #[arg(long)]
    pub update: bool,

    /// The start of rows that name none, such as "2030-11-11 20:00"
    #[arg(long, value_name = "WHEN")]
    pub starts: Option<String>,

    /// The length of rows that name no end, such as 2h
    #[arg(long, visible_alias = "for", value_name = "DURATION", value_parser = values::duration)]
    pub duration: Option<TimeDelta>,

    /// The stock of rows that name none
    #[arg(long, value_name = "UNITS", value_parser = values::count::<i64>)]
    pub stock: Option<i64>,

    /// The zone of rows that name none, such as Asia/Shanghai
    #[arg(long, value_name = "ZONE", value_parser = Zone::parse)]
    pub tz: Option<Zone>,

    /// The ISO 4217 code for rows that name none
    #[arg(long, value_name = "CODE", value_parser = currency::parse)]
    pub currency: Option<String>,

    /// How to read a date such as 03/11/2030
    #[arg(long, value_name = "ORDER", ignore_case = true)]
    pub date_order: Option<dates::DateOrder>,

    /// How to read a number such as 1,299
    #[arg(long, value_name = "MARK", ignore_case = true)]
    pub decimal_mark: Option<numbers::Mark>,

    /// A known column to leave unread, by its heading; repeat it for each
    #[arg(long, value_name = "HEADING")]
    pub ignore_column: Vec<String>,

    #[command(flatten)]
    pub file: FileOptions,
}

impl Options {
    /// From pairs such as `date_order` and `dmy`.
    pub fn named<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> anyhow::Result<Self> {
        let flags = pairs.map(|(name, value)| format!("--{}={value}", name.replace('_', "-")));
        <Self as clap::Parser>::try_parse_from(flags).map_err(|error| {
            let text = error.to_string();
            let lines =
                text.trim_start_matches("error: ").lines().take_while(|line| !line.is_empty());
            anyhow::anyhow!(lines.map(str::trim).collect::<Vec<_>>().join(" "))
        })
    }
}

/// Each flag, with what it is called as a parameter.
fn names() -> Vec<(String, String)> {
    let command = <Options as clap::CommandFactory>::command();
    let flags = command.get_arguments().filter_map(|option| option.get_long()).chain(["column"]);
    flags
        .map(|flag| (format!("--{flag}"), format!("the option {}", flag.replace('-', "_"))))
        .collect()
}

/// A message for somebody who gives the options as parameters, and not as flags.
pub fn without_flags(message: &str) -> String {
    names().iter().fold(message.to_owned(), |message, (flag, option)| message.replace(flag, option))
}

/// And the other way.
pub fn with_flags(message: &str) -> String {
    names().iter().fold(message.to_owned(), |message, (flag, option)| message.replace(option, flag))
}
