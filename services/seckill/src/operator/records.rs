//! `seckill deliveries`, `dead-letters`, `log` and `erase`.

use seckill_platform::api_client::Method;
use serde_json::{Value, json};

use super::{ApiArgs, ClientArgs, parse_id, with_query};
use crate::output::{print, print_fields, print_json};

const DELIVERY_FIELDS: [&str; 8] =
    ["id", "event_at", "channel", "event", "order_id", "state", "attempts", "last_error"];

#[derive(clap::Subcommand)]
pub enum DeliveryVerb {
    /// List mails and webhooks, newest first
    #[command(after_help = "Example:\n  seckill deliveries list --state failed")]
    List {
        /// Only this sale's
        #[arg(long, value_parser = parse_id)]
        sale: Option<String>,
        /// Only this order's
        #[arg(long, value_parser = parse_id)]
        order: Option<String>,
        /// Only those in this state
        #[arg(long, value_parser = ["pending", "sent", "skipped", "failed"])]
        state: Option<String>,
    },

    /// Send some again, under the same ids
    #[command(after_help = "Example:\n  seckill deliveries resend 41 42")]
    Resend {
        /// The deliveries' ids
        #[arg(required = true, value_parser = parse_id)]
        ids: Vec<String>,
    },
}

#[derive(clap::Subcommand)]
pub enum DeadLetterVerb {
    /// List the oldest hundred; --json has their content
    #[command(after_help = "Example:\n  seckill dead-letters list --json")]
    List,
    /// Discard them all
    #[command(after_help = "Example:\n  seckill dead-letters discard")]
    Discard,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct ActionLogArgs {
    /// Only what was done to this sale
    #[arg(long, value_parser = parse_id)]
    sale: Option<String>,

    /// Print the API's JSON, for scripts
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    api: ApiArgs,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct EraseArgs {
    /// The subject of the shop's JWT, or a local account's id
    #[arg(long, required_unless_present = "email", conflicts_with = "email")]
    buyer: Option<String>,

    /// Every buyer who has used this address
    #[arg(long)]
    email: Option<String>,

    #[command(flatten)]
    api: ApiArgs,
}

fn show(fields: &[&str], rows: &[Value], as_json: bool) -> anyhow::Result<()> {
    if as_json { print_json(&rows) } else { print_fields(fields, rows) }
}

pub async fn deliveries(args: ClientArgs<DeliveryVerb>) -> anyhow::Result<()> {
    let (api, mut rows) = (args.api.client()?, Vec::new());
    match args.verb {
        DeliveryVerb::List { sale, order, state } => {
            let filter = [("sale_id", sale), ("order_id", order), ("state", state)];
            rows = api.list(&with_query("/admin/deliveries", filter)).await?;
        }
        DeliveryVerb::Resend { ids } => {
            for id in ids {
                rows.push(api.post(&format!("/admin/deliveries/{id}/resend"), &json!({})).await?);
            }
        }
    }
    show(&DELIVERY_FIELDS, &rows, args.json)
}

pub async fn dead_letters(args: ClientArgs<DeadLetterVerb>) -> anyhow::Result<()> {
    let method = match args.verb {
        DeadLetterVerb::List => Method::GET,
        DeadLetterVerb::Discard => Method::DELETE,
    };
    let answer = args.api.client()?.call(method, "/admin/dead-letters", None).await?;
    match answer["items"].as_array() {
        _ if args.json => print_json(&answer),
        Some(letters) => {
            print_fields(&["at", "queue", "reason", "bytes"], letters)?;
            print(format_args!("{} in all.", answer["total"]))
        }
        None => print(format_args!("Discarded {} messages.", answer["discarded"])),
    }
}

pub async fn log(args: ActionLogArgs) -> anyhow::Result<()> {
    let actions =
        args.api.client()?.list(&with_query("/admin/log", [("sale_id", args.sale)])).await?;
    show(&["at", "operator", "action", "sale_id", "order_id", "detail"], &actions, args.json)
}

pub async fn erase(args: EraseArgs) -> anyhow::Result<()> {
    let erased = args
        .api
        .client()?
        .post("/admin/buyers/erase", &json!({ "buyer": args.buyer, "email": args.email }))
        .await?;
    print(format_args!(
        "Erased the buyer from {} orders, and deleted {} accounts.",
        erased["orders"], erased["accounts"]
    ))
}
