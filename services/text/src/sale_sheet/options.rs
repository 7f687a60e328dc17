//! What a file may leave open.

use chrono_tz::Tz;
use encoding_rs::Encoding;

use crate::{
    sheet::{currency, encoding, numbers, times},
    when,
};

#[derive(clap::Parser)]
#[command(no_binary_name = true)]
#[group(skip)]
pub struct Options {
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

/// A message for somebody who gives the options as parameters, and not as flags.
pub fn without_flags(message: &str) -> String {
    let command = <Options as clap::CommandFactory>::command();
    let flags = command.get_arguments().filter_map(|option| option.get_long());
    flags.fold(message.to_owned(), |message, flag| {
        message.replace(&format!("--{flag}"), &format!("the option {}", flag.replace('-', "_")))
    })
}
