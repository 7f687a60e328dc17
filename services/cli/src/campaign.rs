//! `seckill campaign`.

use std::path::PathBuf;

use anyhow::Context;
use async_trait::async_trait;
use chrono::Utc;

use seckill_api::{CampaignFigures, CampaignWithSales};
use seckill_platform::api_client::{ApiClient, Method, text};
use seckill_text::{values, zone::Zone};
use serde_json::json;

use crate::{
    command::{Command, WithVerb},
    output::{cell, print, print_answer, print_list},
    paths::parse_id,
    sale::{print_sales, save},
};

const ALL: &str = "/admin/campaigns";

#[derive(clap::Args)]
pub struct Which {
    /// The campaign's id
    #[arg(value_parser = parse_id)]
    campaign: String,
}

impl Which {
    fn path(&self, rest: &str) -> String {
        format!("{ALL}/{}{rest}", self.campaign)
    }
}

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Make a campaign; sales join it with --campaign
    #[command(after_help = "Example:\n  seckill campaign create \"Singles Day\"")]
    Create {
        /// As its page shows it
        name: String,
        /// For its page
        #[arg(long, default_value = "")]
        description: String,
    },

    /// List the campaigns
    #[command(after_help = "Example:\n  seckill campaign list")]
    List,

    /// Show one with its sales and their sums
    #[command(after_help = "Example:\n  seckill campaign show 482113907154420377")]
    Show(Which),

    /// Change its name or description
    #[command(after_help = "Example:\n  seckill campaign edit 482113907154420377 --name 11.11")]
    Edit {
        #[command(flatten)]
        which: Which,
        /// As its page shows it
        #[arg(long)]
        name: Option<String>,
        /// For its page
        #[arg(long)]
        description: Option<String>,
    },

    /// Pause all of its sales
    #[command(after_help = "Example:\n  seckill campaign pause 482113907154420377")]
    Pause(Which),

    /// Resume all of its sales
    #[command(after_help = "Example:\n  seckill campaign resume 482113907154420377")]
    Resume(Which),

    /// End all of its sales now
    #[command(after_help = "Example:\n  seckill campaign end 482113907154420377")]
    End(Which),

    /// Move its sales that have not begun, all by the same time
    #[command(
        after_help = "Example:\n  seckill campaign move 482113907154420377 --starts \"in 2h\""
    )]
    Move {
        #[command(flatten)]
        which: Which,
        /// The new start of the first of them
        #[arg(long, value_name = "WHEN")]
        starts: String,
        /// The zone of a local time
        #[arg(long, value_name = "ZONE", value_parser = Zone::parse)]
        tz: Option<Zone>,
    },

    /// Write the orders of all its sales as CSV
    #[command(
        after_help = "Example:\n  seckill campaign export 482113907154420377 --output orders.csv"
    )]
    Export {
        #[command(flatten)]
        which: Which,
        /// The file to write [default: standard output]
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
}

pub type Campaign = WithVerb<Verb>;

#[async_trait(?Send)]
impl Command for Campaign {
    async fn run(self, api: &ApiClient) -> anyhow::Result<()> {
        let switch = async |which: Which, action| api.post(&which.path(action), &json!({})).await;
        let campaign = match self.verb {
            Verb::Create { name, description } => {
                let made =
                    api.post(ALL, &json!({ "name": name, "description": description })).await?;
                api.get(&format!("{ALL}/{}", text(&made, "id")?)).await?
            }
            Verb::List => return print_list(&["id", "name"], &api.list(ALL).await?, self.json),
            Verb::Show(which) => api.get(&which.path("")).await?,
            Verb::Edit { which, name, description } => {
                api.call(
                    Method::PATCH,
                    &which.path(""),
                    Some(&json!({ "name": name, "description": description })),
                )
                .await?;
                api.get(&which.path("")).await?
            }
            Verb::Pause(which) => switch(which, "/pause").await?,
            Verb::Resume(which) => switch(which, "/resume").await?,
            Verb::End(which) => switch(which, "/end").await?,
            Verb::Move { which, starts, tz } => {
                let starts_at = values::time(&starts, tz, Utc::now()).context("--starts")?;
                api.post(&which.path("/move"), &json!({ "starts_at": starts_at })).await?
            }
            Verb::Export { which, output } => {
                return save(api, &which.path("/orders.csv"), output.as_deref()).await;
            }
        };
        print_answer(&campaign, self.json, show)
    }
}

fn show(CampaignWithSales { campaign, figures, rounds }: CampaignWithSales) -> anyhow::Result<()> {
    let CampaignFigures { sales, stock, remaining, held, sold } = figures;
    print(format_args!("campaign {}: {}", campaign.id, cell(&campaign.name)))?;
    print(format_args!(
        "{sales} sales: {remaining} of {stock} units left, {held} held unpaid, {sold} sold\n"
    ))?;
    print_sales(rounds.into_iter().flat_map(|round| round.sales).collect())
}
