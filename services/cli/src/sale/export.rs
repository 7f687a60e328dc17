use std::{io, path::Path, path::PathBuf};

use anyhow::Context;
use seckill_platform::{
    api_client::ApiClient,
    files::{self, Draft},
};

use super::ids::SaleId;
use crate::output::download;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    sale: SaleId,

    /// Export the payments, not the orders
    #[arg(long)]
    payments: bool,

    /// Export the packing list: the paid orders, with their addresses
    #[arg(long, conflicts_with = "payments")]
    packing: bool,
    /// The file to write, which appears only once it is whole [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub async fn run(api: &ApiClient, args: &Args) -> anyhow::Result<()> {
    let sheet = match args {
        Args { payments: true, .. } => "payments",
        Args { packing: true, .. } => "packing",
        _ => "orders",
    };
    save(api, &format!("{}/{sheet}.csv", args.sale.path()), args.output.as_deref()).await
}

pub async fn save(api: &ApiClient, path: &str, output: Option<&Path>) -> anyhow::Result<()> {
    let Some(output) = output else { return download(api, path, io::stdout()).await };
    let cannot_write = || format!("cannot write {}", output.display());
    let draft = Draft::of(output).with_context(cannot_write)?;
    download(api, path, files::open_private(&draft.path).with_context(cannot_write)?).await?;
    draft.publish().with_context(cannot_write)
}
