//! `seckill lists`.

use std::path::PathBuf;

use async_trait::async_trait;
use seckill_api::ListChange;
use seckill_platform::api_client::ApiClient;

use crate::{
    command::{Command, WithVerb},
    output::{cell, print, print_answer, print_json},
    paths::parse_id,
    sale::variant_id,
    upload::{self, UploadArgs},
};

const SHOP: &str = "shop";

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Add a file's values, all of them or none; each code adds a unit to the stock
    #[command(after_help = "Examples:\n  \
        seckill lists add 482113907154420377 invited guests.csv\n  \
        echo ann@example.com | seckill lists add shop blocked -")]
    Add(Change),

    /// Take a file's values off
    #[command(after_help = "Example:\n  seckill lists remove 482113907154420377 codes wrong.txt")]
    Remove(Change),

    /// Print one value on each line; of codes, those that no order has yet
    #[command(after_help = "Example:\n  seckill lists show 482113907154420377 blocked")]
    Show(List),
}

#[derive(clap::Args)]
pub struct List {
    /// The sale's id, or shop for the block list of all sales
    #[arg(value_parser = |text: &str| if text == SHOP { Ok(text.to_owned()) } else { parse_id(text) })]
    sale: String,
    /// Which of its lists
    #[arg(value_parser = ["invited", "blocked", "codes", "access"])]
    list: String,
}

#[derive(clap::Args)]
pub struct Change {
    #[command(flatten)]
    list: List,
    /// Buyers' ids or addresses, or codes: one on each line, or a table in CSV, xlsx or ods; - is standard input
    file: PathBuf,
    /// The variant that the codes are for, by name or id, if the sale has several
    #[arg(long)]
    variant: Option<String>,
    /// The one to read, by its heading or its letter [default: as its heading and its content tell]
    #[arg(long)]
    column: Option<String>,
    #[command(flatten)]
    upload: UploadArgs,
}

impl List {
    fn path(&self) -> anyhow::Result<String> {
        if self.sale == SHOP {
            anyhow::ensure!(self.list == "blocked", "the shop has only a block list");
            return Ok("/admin/shop/lists/blocked".into());
        }
        Ok(format!("/admin/sales/{}/lists/{}", self.sale, self.list))
    }
}

impl Change {
    async fn send(&self, api: &ApiClient, action: &str) -> anyhow::Result<serde_json::Value> {
        let mut variant = None;
        if self.list.sale != SHOP {
            let sale = api.get(&format!("/admin/sales/{}", self.list.sale)).await?;
            variant = variant_id(&sale, self.variant.as_deref())?.map(|id| id.to_string());
        }
        let query = [("variant_id", variant), ("column", self.column.clone())];
        self.upload.send(api, &self.file, &format!("{}{action}", self.list.path()?), query).await
    }
}

pub type Lists = WithVerb<Verb>;

#[async_trait(?Send)]
impl Command for Lists {
    async fn run(self, api: &ApiClient) -> anyhow::Result<()> {
        let Self { verb, json } = self;
        let (answer, done) = match verb {
            Verb::Add(change) => (
                change.send(api, "").await?,
                if change.upload.dry_run { "would add" } else { "added" },
            ),
            Verb::Remove(change) => (
                change.send(api, "/remove").await?,
                if change.upload.dry_run { "would remove" } else { "removed" },
            ),
            Verb::Show(list) => {
                let values = api.list(&list.path()?).await?;
                return if json {
                    print_json(&values)
                } else {
                    values.iter().map(cell).try_for_each(print)
                };
            }
        };
        print_answer(&answer, json, |ListChange { read, changed, size, understood }| {
            upload::explain(&understood);
            let has = if done.starts_with("would") { "would have" } else { "has" };
            print(format_args!("Read {read}, and {done} {changed}. The list {has} {size}."))
        })
    }
}
