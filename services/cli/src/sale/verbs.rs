use anyhow::Context;
use async_trait::async_trait;
use chrono::Utc;
use seckill_platform::{
    api_client::text,
    api_client::{ApiClient, Method},
};
use seckill_text::{values, zone::Zone};
use serde_json::json;

use super::{
    create, edit, export,
    ids::{SaleId, variant_id},
    import, messages, show, variants,
};
use crate::{
    command::{Command, WithVerb},
    output::{print, print_answer, print_list},
};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Put an item on sale
    #[command(after_help = "Examples:\n  \
        seckill sale create --name Keyboard --price 19.99 --stock 100 --starts \"in 10m\" --for 1h\n  \
        seckill sale create --name Shoe --price 699 --currency CNY --variant 41=20 --variant 42=30 \\\n    \
        --starts \"2030-11-11 00:00\" --tz Asia/Shanghai --for 30m --waiting-room --waiting-list\n  \
        seckill sale create --name Print --price 40 --stock 50 --raffle --for 2d --verified-only\n  \
        seckill sale create --name Coupon --price 0 --stock 500 --codes generated --challenge\n  \
        seckill sale create --name Luck --red-packet 888 --currency CNY --stock 100")]
    Create(Box<create::Args>),

    /// Create the sales in a CSV, xlsx or ods file, all of them or none
    #[command(after_help = "Examples:\n  \
        seckill sale import examples/sales.csv --dry-run\n  \
        seckill sale import november.csv --currency EUR --tz Europe/Paris --date-order dmy")]
    Import(import::Args),

    /// List every real sale, latest start first
    #[command(after_help = "Example:\n  seckill sale list --json")]
    List {
        /// List the rehearsals instead
        #[arg(long)]
        rehearsals: bool,
        /// Only those with these words in a product's name, an SKU or the reference
        words: Option<String>,
        /// Only those in this state
        #[arg(long, value_parser = ["upcoming", "open", "ended"])]
        state: Option<String>,
    },

    /// Show one sale with its variants
    #[command(after_help = "Example:\n  seckill sale show 482113907154420377")]
    Show(SaleId),

    /// Change a sale or its item; orders keep their price
    #[command(
        after_help = "Example:\n  seckill sale edit 482113907154420377 --price 17.99 --ends \"in 2h\""
    )]
    Edit(Box<edit::Args>),

    /// Set the total stock, also in mid-sale
    #[command(
        after_help = "Example:\n  seckill sale stock 482113907154420377 150 --variant \"EU 42\""
    )]
    Stock {
        #[command(flatten)]
        sale: SaleId,
        /// The new total, held and sold units included
        #[arg(value_parser = values::count::<u64>)]
        total: u64,
        /// By name or id, if the sale has several
        #[arg(long)]
        variant: Option<String>,
    },

    /// Add a size or a class, also in mid-sale
    #[command(
        after_help = "Example:\n  seckill sale add-variant 482113907154420377 47 --stock 20 --price 129"
    )]
    AddVariant(variants::Args),

    /// Stop selling and expiring, for now
    #[command(after_help = "Example:\n  seckill sale pause 482113907154420377")]
    Pause(SaleId),

    /// Go on after a pause
    #[command(after_help = "Example:\n  seckill sale resume 482113907154420377")]
    Resume(SaleId),

    /// End a sale and its waiting list now, or draw a raffle; its orders can still be paid
    #[command(after_help = "Example:\n  seckill sale end 482113907154420377")]
    End(SaleId),

    /// Stop a sale for good: cancel, refund, and tell everybody why
    #[command(
        after_help = "Example:\n  seckill sale call-off 482113907154420377 --message \"The singer is ill.\""
    )]
    CallOff {
        #[command(flatten)]
        sale: SaleId,
        /// What everybody is told
        #[arg(long)]
        message: String,
        /// Also refund the orders that have been shipped or handed over
        #[arg(long)]
        refund_fulfilled: bool,
    },

    /// Write to a sale's people
    #[command(
        after_help = "Example:\n  seckill sale message 482113907154420377 --to buyers --subject Doors --text \"They open at six.\" --send"
    )]
    Message(messages::Args),

    /// Show how far a sale's messages, reminders and call-off have come
    #[command(after_help = "Example:\n  seckill sale messages 482113907154420377")]
    Messages(SaleId),

    /// Make a draft that is a copy of a sale
    #[command(
        after_help = "Example:\n  seckill sale duplicate 482113907154420377 --starts \"in 7d\""
    )]
    Duplicate {
        #[command(flatten)]
        sale: SaleId,
        /// When the copy starts; a local time is in the sale's zone [default: a week later]
        #[arg(long, value_name = "WHEN")]
        starts: Option<String>,
    },

    /// Print a link to a sale's page that works even for a draft
    #[command(after_help = "Example:\n  seckill sale preview 482113907154420377")]
    Preview(SaleId),

    /// Delete a sale that has no orders
    #[command(after_help = "Example:\n  seckill sale delete 482113907154420377")]
    Delete(SaleId),

    /// List a raffle's entries, or a waiting list
    #[command(after_help = "Example:\n  seckill sale entries 482113907154420377")]
    Entries(SaleId),

    /// Write a sale's orders or payments as CSV for a spreadsheet
    #[command(
        after_help = "Example:\n  seckill sale export 482113907154420377 --output orders.csv"
    )]
    Export(export::Args),
}

pub type Sale = WithVerb<Verb>;

#[async_trait(?Send)]
impl Command for Sale {
    async fn run(self, api: &ApiClient) -> anyhow::Result<()> {
        let switch = async |id: SaleId, action| {
            api.post(&format!("{}/{action}", id.path()), &json!({})).await
        };
        let sale = match self.verb {
            Verb::Create(args) => create::run(api, &args).await?,
            Verb::Show(id) => api.get(&id.path()).await?,
            Verb::Edit(args) => edit::run(api, &args).await?,
            Verb::Stock { sale, total, variant } => {
                let variant_id = variant_id(&api.get(&sale.path()).await?, variant.as_deref())?;
                let stock = json!({ "stock": total, "variant_id": variant_id });
                api.call(Method::PUT, &format!("{}/stock", sale.path()), Some(&stock)).await?
            }
            Verb::AddVariant(args) => variants::add(api, args).await?,
            Verb::CallOff { sale, message, refund_fulfilled } => {
                let request = json!({ "message": message, "refund_fulfilled": refund_fulfilled });
                api.post(&format!("{}/call-off", sale.path()), &request).await?
            }
            Verb::Duplicate { sale, starts } => {
                let zone = Some(Zone::stored(text(&api.get(&sale.path()).await?, "time_zone")?));
                let starts_at = starts
                    .map(|typed| values::time(&typed, zone, Utc::now()))
                    .transpose()
                    .context("--starts")?;
                api.post(&format!("{}/duplicate", sale.path()), &json!({ "starts_at": starts_at }))
                    .await?
            }
            Verb::Preview(id) => {
                return print(
                    api.send(Method::GET, &format!("{}/preview", id.path()), None).await?.url(),
                );
            }
            Verb::Delete(id) => {
                api.send(Method::DELETE, &id.path(), None).await?;
                return print("The sale has ended, and is gone in a few seconds.");
            }
            Verb::Message(args) => return messages::send(api, args, self.json).await,
            Verb::Messages(id) => return messages::list(api, &id, self.json).await,
            Verb::Pause(id) => switch(id, "pause").await?,
            Verb::Resume(id) => switch(id, "resume").await?,
            Verb::End(id) => switch(id, "end").await?,
            Verb::List { rehearsals, words, state } => {
                let filter = [
                    ("rehearsals", rehearsals.then(|| "true".into())),
                    ("q", words),
                    ("state", state),
                ];
                let sales = api.list(&crate::paths::with_query("/admin/sales", filter)).await?;
                if rehearsals && sales.is_empty() && !self.json {
                    return print("There is no rehearsal.");
                }
                return print_answer(&sales.into(), self.json, show::sales);
            }
            Verb::Entries(id) => return print_entries(api, &id, self.json).await,
            Verb::Import(args) => return import::run(api, &args, self.json).await,
            Verb::Export(args) => return export::run(api, &args).await,
        };
        print_answer(&sale, self.json, show::sale)
    }
}

async fn print_entries(api: &ApiClient, sale: &SaleId, as_json: bool) -> anyhow::Result<()> {
    let mut entries = api.list(&format!("{}/entries", sale.path())).await?;
    entries.sort_by_cached_key(|entry| (entry["variant_id"].to_string(), entry["place"].as_i64()));
    let fields = ["id", "variant_id", "quantity", "status", "place", "buyer", "email"];
    print_list(&fields, &entries, as_json)
}
