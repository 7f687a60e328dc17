use std::path::PathBuf;

use seckill_text::sale_sheet::Options;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// CSV, xlsx or ods with the columns name, price, stock, starts and ends, or Shopify's or WooCommerce's export; - is standard input
    pub file: PathBuf,

    /// Check the file and show its sales, but create none
    #[arg(long)]
    pub dry_run: bool,
    /// The campaign that the sales join
    #[arg(long, value_parser = crate::paths::parse_id)]
    pub campaign: Option<String>,

    #[command(flatten)]
    pub options: Options,
}
