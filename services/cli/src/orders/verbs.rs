use anyhow::Context;
use async_trait::async_trait;
use chrono::Utc;
use seckill_api::{Changed, Extension, Fulfilment, PaidBack, Refund, ShipmentsRead};
use seckill_platform::api_client::{ApiClient, text};
use seckill_text::{values, zone::Zone};
use serde_json::json;
use std::path::PathBuf;

use super::show;
use crate::{
    command::{Command, WithVerb},
    output::{print, print_answer},
    paths::{parse_id, with_query},
    sale::variant_id,
};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// List orders, oldest first
    #[command(
        visible_alias = "search",
        after_help = "Examples:\n  seckill orders list ann@example.com\n  seckill orders list --sale 482113907154420377 --refund-due"
    )]
    List {
        /// A whole order id, buyer, e-mail or payment id
        search: Option<String>,
        /// Parts of the customer's name or e-mail
        #[arg(long, value_name = "WORDS", conflicts_with = "search")]
        customer: Option<String>,
        /// Only this sale's
        #[arg(long, value_parser = parse_id)]
        sale: Option<String>,
        /// Only those with this status
        #[arg(long)]
        status: Option<String>,
        /// Only those for which money is owed back
        #[arg(long)]
        refund_due: bool,
    },

    /// Show an order with its payments and its history
    #[command(after_help = "Example:\n  seckill orders show 129905038700052480")]
    Show {
        /// The order's id
        #[arg(value_parser = parse_id)]
        order: String,
    },

    /// Record a payment that was made outside the checkout
    #[command(after_help = "Example:\n  seckill orders mark-paid 129905038700052480")]
    MarkPaid(Target),

    /// Give longer to pay
    #[command(
        after_help = "Example:\n  seckill orders extend --all-in 482113907154420377 --until \"in 1h\""
    )]
    Extend {
        #[command(flatten)]
        target: Target,
        /// "in 1h", a time with an offset, or a local time with --tz
        #[arg(long, value_name = "WHEN")]
        until: String,
        /// The zone of a local time
        #[arg(long, value_name = "ZONE", value_parser = Zone::parse)]
        tz: Option<Zone>,
    },

    /// Cancel an unpaid order
    #[command(after_help = "Example:\n  seckill orders cancel 129905038700052480")]
    Cancel(Target),

    /// Note that a paid order has been shipped or handed over
    #[command(after_help = "Example:\n  seckill orders fulfil --all-in 482113907154420377")]
    Fulfil {
        #[command(flatten)]
        target: Target,
        /// With it, the buyer is told
        #[arg(long, conflicts_with = "all_in")]
        tracking_number: Option<String>,
        /// Who has the parcel
        #[arg(long, requires = "tracking_number")]
        carrier: Option<String>,
        /// Where the buyer can follow it
        #[arg(long, value_name = "URL", requires = "tracking_number")]
        tracking_url: Option<String>,
    },

    /// Fulfil the orders in a spreadsheet of tracking numbers, and tell their buyers
    #[command(
        after_help = "Example:\n  seckill orders ship 482113907154420377 parcels.csv --carrier DHL"
    )]
    Ship {
        /// The sale's id
        #[arg(value_parser = parse_id)]
        sale: String,
        /// CSV, xlsx or ods with the columns order_id and tracking_number, such as the packing list, filled in
        file: PathBuf,
        /// For the rows that name none
        #[arg(long)]
        carrier: Option<String>,
        #[command(flatten)]
        upload: crate::upload::UploadArgs,
    },

    /// Give an order another variant, such as another size
    #[command(after_help = "Example:\n  seckill orders exchange 129905038700052480 43")]
    Exchange {
        /// The order's id
        #[arg(value_parser = parse_id)]
        order: String,
        /// By name or id; in a drop, PRODUCT/NAME
        variant: String,
        /// Whether the old units go back on sale [default: unless fulfilled]
        #[arg(long, value_name = "true|false", hide_possible_values = true)]
        restock: Option<bool>,
    },

    /// Refund an order, whole or in part; Stripe and Alipay then send the money by themselves
    #[command(
        after_help = "Examples:\n  seckill orders refund 129905038700052480 --restock false\n  seckill orders refund 129905038700052480 --amount 20 --reason \"A scratch on the box\""
    )]
    Refund {
        #[command(flatten)]
        target: Target,
        /// Only so much, such as 20.00 [default: all that is left, or the price of the units]
        #[arg(long)]
        amount: Option<String>,
        /// Take back only so many units
        #[arg(long, value_parser = values::count::<i64>)]
        quantity: Option<i64>,
        /// Take back the unit that has this code; repeat it for each
        #[arg(long, conflicts_with = "all_in")]
        code: Vec<String>,
        /// What the buyer is told
        #[arg(long)]
        reason: Option<String>,
        /// A name for this refund, so that running the command twice refunds once
        #[arg(long)]
        reference: Option<String>,
        /// Whether the units go back on sale [default: unless fulfilled or redeemed]
        #[arg(long, value_name = "true|false", hide_possible_values = true)]
        restock: Option<bool>,
    },
    /// Have the provider try again to send a refund that has failed
    #[command(after_help = "Example:\n  seckill orders retry-refund --all-in 482113907154420377")]
    RetryRefund(Target),
    /// Record that what was owed has been paid back outside the checkout
    #[command(after_help = "Example:\n  seckill orders mark-refunded 129905038700052480")]
    MarkRefunded {
        #[command(flatten)]
        target: Target,
        /// Only this payment
        #[arg(long, value_name = "ID")]
        payment: Option<String>,
    },
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct Target {
    /// The order's id
    #[arg(value_parser = parse_id)]
    order: Option<String>,

    /// Every order of this sale that it applies to
    #[arg(long, value_name = "SALE", value_parser = parse_id)]
    all_in: Option<String>,
}

pub type Orders = WithVerb<Verb>;

#[async_trait(?Send)]
impl Command for Orders {
    async fn run(self, api: &ApiClient) -> anyhow::Result<()> {
        let as_json = self.json;
        let (target, action, body) = match self.verb {
            Verb::List { search, customer, sale, status, refund_due } => {
                let path = sale
                    .map_or("/admin/orders".into(), |sale| format!("/admin/sales/{sale}/orders"));
                let filter = [
                    ("q", search),
                    ("customer", customer),
                    ("status", status),
                    ("refund_due", refund_due.then(|| "true".into())),
                ];
                let orders = api.list(&with_query(&path, filter)).await?;
                return print_answer(&orders.into(), as_json, |all: Vec<_>| show::orders(&all));
            }
            Verb::Show { order } => {
                let order = api.get(&path_of(api, &order).await?).await?;
                return print_answer(&order, as_json, show::details);
            }
            Verb::MarkPaid(target) => (target, "mark-paid", json!({})),
            Verb::Extend { target, until, tz } => {
                let pay_by = values::time(&until, tz, Utc::now()).context("--until")?.into();
                (target, "extend", json!(Extension { pay_by }))
            }
            Verb::Cancel(target) => (target, "cancel", json!({})),
            Verb::Fulfil { target, tracking_number, carrier, tracking_url } => {
                (target, "fulfil", json!(Fulfilment { carrier, tracking_number, tracking_url }))
            }
            Verb::Ship { sale, file, carrier, upload } => {
                let path = format!("/admin/sales/{sale}/shipments");
                return print_answer(
                    &upload.send(api, &file, &path, [("carrier", carrier)]).await?,
                    as_json,
                    |ShipmentsRead { changed, unchanged, skipped, understood }| {
                        crate::upload::explain(&understood);
                        let verb = if upload.dry_run { "Would ship" } else { "Shipped" };
                        print(format_args!(
                            "{verb}: {changed}. Had their number already: {unchanged}. Rows without one: {skipped}."
                        ))
                    },
                );
            }
            Verb::Exchange { order, variant, restock } => {
                let path = path_of(api, &order).await?;
                let sale = api.get(path.split("/orders/").next().unwrap_or_default()).await?;
                let body =
                    json!({ "variant_id": variant_id(&sale, Some(&variant))?, "restock": restock });
                (Target { order: Some(order), all_in: None }, "exchange", body)
            }
            Verb::Refund { target, amount, quantity, code, reason, reference, restock } => {
                let amount = match amount {
                    Some(typed) => Some(
                        values::amount(&typed, &currency_of(api, &target).await?)
                            .context("--amount")?,
                    ),
                    None => None,
                };
                let codes = Some(code).filter(|codes| !codes.is_empty());
                (
                    target,
                    "refund",
                    json!(Refund { restock, amount, quantity, codes, reason, reference }),
                )
            }
            Verb::RetryRefund(target) => (target, "retry-refund", json!({})),
            Verb::MarkRefunded { target, payment } => {
                (target, "mark-refunded", json!(PaidBack { payment_id: payment }))
            }
        };
        let path = match &target.all_in {
            Some(sale) => format!("/admin/sales/{sale}/all-orders"),
            None => path_of(api, target.order.as_deref().unwrap_or_default()).await?,
        };
        let answer = api.post(&format!("{path}/{action}"), &body).await?;
        match target.all_in {
            Some(_) => print_answer(&answer, as_json, |Changed { changed, refused }| {
                print(format_args!("Changed {changed} orders."))?;
                refused.map_or(Ok(()), |count| Err(anyhow::anyhow!("{count} orders were left out: a refund does not fit what is left of them, or is under way")))
            }),
            None => print_answer(&answer, as_json, |order| show::orders(&[order])),
        }
    }
}

async fn currency_of(api: &ApiClient, target: &Target) -> anyhow::Result<String> {
    let path = match &target.all_in {
        Some(sale) => format!("/admin/sales/{sale}"),
        None => path_of(api, target.order.as_deref().unwrap_or_default()).await?,
    };
    Ok(text(&api.get(&path).await?, "currency")?.to_owned())
}

/// An order is addressed under its sale, which people should not have to know.
async fn path_of(api: &ApiClient, order_id: &str) -> anyhow::Result<String> {
    let found = api.list(&format!("/admin/orders?q={order_id}")).await?;
    let order =
        found.iter().find(|order| order["id"] == order_id).context("there is no such order")?;
    Ok(format!("/admin/sales/{}/orders/{order_id}", text(order, "sale_id")?))
}
