//! `seckill deliveries`.

use async_trait::async_trait;
use seckill_platform::api_client::ApiClient;
use serde_json::json;

use crate::{
    command::{Command, WithVerb},
    output::print_list,
    paths::{parse_id, with_query},
};

const FIELDS: [&str; 8] =
    ["id", "event_at", "channel", "event", "order_id", "state", "attempts", "last_error"];

#[derive(clap::Subcommand)]
pub enum Verb {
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

pub type Deliveries = WithVerb<Verb>;

#[async_trait(?Send)]
impl Command for Deliveries {
    async fn run(self, api: &ApiClient) -> anyhow::Result<()> {
        let mut rows = Vec::new();
        match self.verb {
            Verb::List { sale, order, state } => {
                let filter = [("sale_id", sale), ("order_id", order), ("state", state)];
                rows = api.list(&with_query("/admin/deliveries", filter)).await?;
            }
            Verb::Resend { ids } => {
                for id in ids {
                    rows.push(
                        api.post(&format!("/admin/deliveries/{id}/resend"), &json!({})).await?,
                    );
                }
            }
        }
        print_list(&FIELDS, &rows, self.json)
    }
}
