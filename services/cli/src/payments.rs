//! `seckill payments`.

use std::io;

use anyhow::ensure;
use async_trait::async_trait;
use chrono::NaiveDate;
use seckill_api::{Difference, Reconciliation, Report, ReportRow};
use seckill_platform::api_client::{ApiClient, Method, text};
use seckill_text::money;
use serde_json::json;

use crate::{
    command::{Command, WithVerb},
    output::{cell, download, print, print_answer, print_json, print_table, read},
    paths::{parse_id, with_query},
};

/// A step fails if a provider is busy or away for a moment.
const TRIES_FOR_A_STEP: usize = 5;

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Show revenue, shipping, tax and refunds by sale and day
    #[command(after_help = "Example:\n  seckill payments report --from 2030-11-01  --csv")]
    Report {
        /// Only this sale
        #[arg(long, value_parser = parse_id)]
        sale: Option<String>,
        /// Only this campaign's sales
        #[arg(long, value_parser = parse_id)]
        campaign: Option<String>,
        /// The first day, in each sale's own time zone
        #[arg(long, value_name = "YYYY-MM-DD")]
        from: Option<NaiveDate>,
        /// The last day
        #[arg(long, value_name = "YYYY-MM-DD")]
        to: Option<NaiveDate>,
        /// Print CSV, for a spreadsheet
        #[arg(long)]
        csv: bool,
    },
    /// Compare the books with the providers'; exits with 1 if they differ
    #[command(after_help = "Example:\n  seckill payments reconcile 482113907154420377 --repair")]
    Reconcile {
        /// The sale's id [default: every sale]
        #[arg(value_parser = parse_id)]
        sale: Option<String>,
        /// Record the payments, refunds and disputes that only the provider has
        #[arg(long)]
        repair: bool,
    },
}

pub type Payments = WithVerb<Verb>;

#[async_trait(?Send)]
impl Command for Payments {
    async fn run(self, api: &ApiClient) -> anyhow::Result<()> {
        match self.verb {
            Verb::Report { sale, campaign, from, to, csv } => {
                let [from, to] = [from, to].map(|day| day.map(|day| day.to_string()));
                let path = if csv { "/admin/report.csv" } else { "/admin/report" };
                let path = with_query(
                    path,
                    [("sale_id", sale), ("campaign_id", campaign), ("from", from), ("to", to)],
                );
                if csv {
                    return download(api, &path, io::stdout()).await;
                }
                print_answer(&api.get(&path).await?, self.json, print_report)
            }
            Verb::Reconcile { sale, repair } => reconcile(api, sale, repair, self.json).await,
        }
    }
}

fn print_report(Report { items }: Report) -> anyhow::Result<()> {
    let row = |row: &ReportRow| {
        let names = [cell(&row.day), cell(&row.item), cell(&row.orders), cell(&row.currency)];
        let amounts = [row.revenue, row.shipping, row.tax, row.refunds, row.refunded_tax];
        names
            .into_iter()
            .chain(amounts.map(|amount| money::to_decimal(amount, &row.currency)))
            .collect()
    };
    let header = [
        "day",
        "item",
        "orders",
        "currency",
        "revenue",
        "shipping",
        "tax",
        "refunds",
        "refunded tax",
    ];
    print_table(&header, items.iter().map(row))
}

async fn step(api: &ApiClient, path: &str, repair: bool) -> anyhow::Result<Reconciliation> {
    let (method, mut tries) = (if repair { Method::POST } else { Method::GET }, 1);
    loop {
        match api.call(method.clone(), path, None).await {
            Err(error)
                if tries < TRIES_FOR_A_STEP && error.to_string().ends_with("(unavailable)") =>
            {
                tries += 1
            }
            answer => return read(&answer?),
        }
    }
}

async fn reconcile(
    api: &ApiClient,
    sale: Option<String>,
    repair: bool,
    as_json: bool,
) -> anyhow::Result<()> {
    let sales = match sale {
        Some(id) => vec![json!({ "id": id })],
        None => api.list("/admin/sales").await?,
    };
    let mut whole = Reconciliation::default();
    for sale in &sales {
        let (path, mut after) =
            (format!("/admin/sales/{}/reconciliation", text(sale, "id")?), None);
        loop {
            let Reconciliation { compared, differences, next } =
                step(api, &with_query(&path, [("after", after)]), repair).await?;
            whole.compared += compared;
            whole.differences.extend(differences);
            after = next;
            if after.is_none() {
                break;
            }
        }
    }
    let left = whole.differences.iter().filter(|difference| !difference.repaired).count();
    if as_json {
        print_json(&whole)?;
    } else {
        for Difference { order_id, provider, detail, repaired } in &whole.differences {
            print(format_args!(
                "order {order_id}, {}: {}{}",
                cell(provider),
                cell(detail),
                if *repaired { " (repaired)" } else { "" }
            ))?;
        }
        print(format_args!(
            "Compared {} orders with the providers' books. Differences left: {left}.",
            whole.compared
        ))?;
    }
    ensure!(left == 0, "the books differ from the providers'");
    Ok(())
}
