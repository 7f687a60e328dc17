//! `seckill look-alikes`.

use async_trait::async_trait;
use seckill_api::{Expelled, Expulsion};
use seckill_platform::api_client::ApiClient;
use serde_json::json;

use crate::{
    command::{Command, WithVerb},
    output::{cell, print, print_answer, print_table},
    paths::parse_id,
};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Group the buyers who share a card, an address, a phone number or a sign-in address
    #[command(after_help = "Example:\n  seckill look-alikes list 482113907154420377")]
    List {
        /// The sale's id
        #[arg(value_parser = parse_id)]
        sale: String,
    },
    /// Block buyers, cancel or refund their orders, and withdraw their entries
    #[command(
        after_help = "Example:\n  seckill look-alikes cancel-and-block 482113907154420377 customer-7 customer-9"
    )]
    CancelAndBlock {
        /// The sale's id
        #[arg(value_parser = parse_id)]
        sale: String,
        /// As the list shows them
        #[arg(required = true)]
        buyers: Vec<String>,
        /// Block them in every sale
        #[arg(long)]
        whole_shop: bool,
    },
}

pub type LookAlikes = WithVerb<Verb>;

fn show(report: seckill_api::LookAlikes) -> anyhow::Result<()> {
    for group in &report.items {
        print(format_args!(
            "{} buyers share the {} {}",
            group.size,
            cell(&group.shares).replace('_', " "),
            cell(&group.value)
        ))?;
        let rows = group
            .members
            .iter()
            .map(|it| vec![cell(&it.buyer), cell(&it.email), cell(&it.order_id), cell(&it.status)]);
        print_table(&["buyer", "email", "order", "status"], rows)?;
        print("")?;
    }
    report
        .incomplete
        .iter()
        .try_for_each(|why| print(format_args!("Incomplete: {}.", cell(why))))?;
    print(if report.items.is_empty() {
        "No buyers look alike."
    } else {
        "This only suggests: families share addresses."
    })
}

#[async_trait(?Send)]
impl Command for LookAlikes {
    async fn run(self, api: &ApiClient) -> anyhow::Result<()> {
        match self.verb {
            Verb::List { sale } => print_answer(
                &api.get(&format!("/admin/sales/{sale}/look-alikes")).await?,
                self.json,
                show,
            ),
            Verb::CancelAndBlock { sale, buyers, whole_shop } => {
                let whom = json!(Expulsion { buyers, whole_shop });
                let answer =
                    api.post(&format!("/admin/sales/{sale}/cancel-and-block"), &whom).await?;
                print_answer(
                    &answer,
                    self.json,
                    |Expelled { blocked, cancelled, refunded, withdrawn, left }| {
                        print(format_args!(
                            "Blocked: {blocked}. Cancelled: {cancelled}. Refunded: {refunded}. Withdrawn: {withdrawn}. Left as they are: {left}."
                        ))
                    },
                )
            }
        }
    }
}
