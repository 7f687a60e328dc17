//! `seckill deliveries`.

use async_trait::async_trait;
use seckill_api::Changed;
use seckill_platform::api_client::ApiClient;
use serde_json::json;

use crate::{
    command::{Command, WithVerb},
    output::{print, print_answer, print_list},
    paths::{parse_id, with_query},
};

const STATES: [&str; 4] = ["pending", "sent", "skipped", "failed"];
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
        #[arg(long, value_parser = STATES)]
        state: Option<String>,
    },

    /// Send some again, or all in one state, under the same ids
    #[command(
        after_help = "Examples:\n  seckill deliveries resend 1000000041 1000000042\n  seckill deliveries resend --state failed"
    )]
    Resend {
        /// The deliveries' ids
        #[arg(required_unless_present_any = ["state", "sale", "channel"], conflicts_with_all = ["state", "sale", "channel"], value_parser = parse_id)]
        ids: Vec<String>,
        /// All in this state; `pending` tries them now, and `sent` and `skipped` need --sale
        #[arg(long, value_parser = STATES)]
        state: Option<String>,
        /// Only this sale's
        #[arg(long, value_parser = parse_id, requires = "state", required_if_eq_any = [("state", "sent"), ("state", "skipped")])]
        sale: Option<String>,
        /// Only mails, or only webhooks
        #[arg(long, requires = "state", value_parser = ["mail", "webhook"])]
        channel: Option<String>,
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
            Verb::Resend { state: Some(state), sale, channel, .. } => {
                let asked = json!({ "state": state, "sale_id": sale, "channel": channel });
                let answer = api.post("/admin/deliveries/resend", &asked).await?;
                return print_answer(&answer, self.json, |Changed { changed, .. }| {
                    print(format_args!("{changed} will be sent again."))
                });
            }
            Verb::Resend { ids, .. } => {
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
