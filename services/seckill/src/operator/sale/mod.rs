//! `seckill sale`.

mod create;
mod show;

use super::{ApiArgs, parse_id};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    verb: Verb,

    /// Print the API's JSON, for scripts
    #[arg(long, global = true)]
    json: bool,

    #[command(flatten)]
    api: ApiArgs,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Put an item on sale
    #[command(after_help = "Examples:\n  \
        seckill sale create --name Keyboard --price 19.99 --stock 100 --starts \"in 10m\" --for 1h\n  \
        seckill sale create --name Shoe --price 699 --currency CNY --variant 41=20 --variant 42=30 \\\n    \
        --starts \"2030-11-11 00:00\" --tz Asia/Shanghai --for 30m")]
    Create(Box<create::Args>),

    /// List every sale, latest start first
    #[command(after_help = "Example:\n  seckill sale list --json")]
    List,

    /// Show one sale with its variants
    #[command(after_help = "Example:\n  seckill sale show 482113907154420377")]
    Show(SaleId),
}

#[derive(clap::Args)]
struct SaleId {
    /// The sale's id
    #[arg(value_parser = parse_id)]
    sale: String,
}

impl SaleId {
    fn path(&self) -> String {
        format!("/admin/sales/{}", self.sale)
    }
}

pub async fn run(Args { verb, json, api }: Args) -> anyhow::Result<()> {
    let api = api.client()?;
    match verb {
        Verb::Create(args) => show::sale(&create::run(&api, &args).await?, json),
        Verb::List => show::sales(&api.list("/admin/sales").await?, json),
        Verb::Show(id) => show::sale(&api.get(&id.path()).await?, json),
    }
}
