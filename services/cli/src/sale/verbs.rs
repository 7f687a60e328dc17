use async_trait::async_trait;
use seckill_platform::api_client::{ApiClient, Method};
use serde_json::json;

use super::{
    create, edit, export,
    ids::{SaleId, variant_id},
    import, show,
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

    /// Create the sales in a spreadsheet's CSV file, all of them or none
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
        total: u64,
        /// By name or id, if the sale has several
        #[arg(long)]
        variant: Option<String>,
    },

    /// Stop selling and expiring, for now
    #[command(after_help = "Example:\n  seckill sale pause 482113907154420377")]
    Pause(SaleId),

    /// Go on after a pause
    #[command(after_help = "Example:\n  seckill sale resume 482113907154420377")]
    Resume(SaleId),

    /// End a sale and its waiting list now, or draw a raffle; its orders can still be paid
    #[command(after_help = "Example:\n  seckill sale end 482113907154420377")]
    End(SaleId),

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
            Verb::Pause(id) => switch(id, "pause").await?,
            Verb::Resume(id) => switch(id, "resume").await?,
            Verb::End(id) => switch(id, "end").await?,
            Verb::List { rehearsals } => {
                let path = if rehearsals { "/admin/sales?rehearsals=true" } else { "/admin/sales" };
                let sales = api.list(path).await?;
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
