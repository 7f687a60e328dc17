use std::{io, path::PathBuf};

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

    /// The file to write, which appears only once it is whole [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub async fn run(api: &ApiClient, args: &Args) -> anyhow::Result<()> {
    let path =
        format!("{}/{}.csv", args.sale.path(), if args.payments { "payments" } else { "orders" });
    let Some(output) = &args.output else { return download(api, &path, io::stdout()).await };
    let cannot_write = || format!("cannot write {}", output.display());
    let draft = Draft::of(output).with_context(cannot_write)?;
    download(api, &path, files::open_private(&draft.path).with_context(cannot_write)?).await?;
    draft.publish().with_context(cannot_write)
}
