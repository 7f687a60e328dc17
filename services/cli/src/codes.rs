//! `seckill codes`.

use async_trait::async_trait;
use seckill_api::{CodeWithOrder, OperatorOrderView};
use seckill_platform::api_client::ApiClient;
use serde_json::json;

use crate::{
    command::{Command, WithVerb},
    output::print_list,
    output::read,
    output::{cell, print_answer, print_table},
    paths::parse_id,
};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Show a code's order, and whether it has been redeemed
    #[command(after_help = "Example:\n  seckill codes check 7QJ4-M2XD-90KB-TZ5E")]
    Check(Presented),

    /// Redeem a code; exits with 1 if it has been, or its order is refunded
    #[command(
        after_help = "Example:\n  seckill codes redeem 7QJ4-M2XD-90KB-TZ5E --sale 482113907154420377"
    )]
    Redeem(Presented),

    /// Make a redeemed code valid again
    #[command(after_help = "Example:\n  seckill codes undo 7QJ4-M2XD-90KB-TZ5E")]
    Undo(Presented),

    /// Find a guest's tickets
    #[command(after_help = "Example:\n  seckill codes find 482113907154420377 \"ann lee\"")]
    Find {
        /// The sale's id
        #[arg(value_parser = parse_id)]
        sale: String,
        /// Any parts of the name on the ticket, or the buyer's e-mail
        name: String,
    },
}

#[derive(clap::Args)]
pub struct Presented {
    /// As the buyer shows it
    code: String,
    /// Take only this sale's codes
    #[arg(long, value_parser = parse_id)]
    sale: Option<String>,
}

pub type Codes = WithVerb<Verb>;

#[async_trait(?Send)]
impl Command for Codes {
    async fn run(self, api: &ApiClient) -> anyhow::Result<()> {
        let (path, Presented { code, sale }) = match self.verb {
            Verb::Check(presented) => ("/admin/codes/check", presented),
            Verb::Redeem(presented) => ("/admin/codes/redeem", presented),
            Verb::Undo(presented) => ("/admin/codes/undo", presented),
            Verb::Find { sale, name } => {
                let mut found = api
                    .post("/admin/codes/search", &json!({ "sale_id": sale, "name": name }))
                    .await?;
                let tickets: Vec<_> = read(&found["items"].take())?;
                return print_list(
                    &["code", "state", "attendee", "variant_name", "redeemed_at"],
                    &tickets,
                    self.json,
                );
            }
        };
        let found = api.post(path, &json!({ "code": code, "sale_id": sale })).await?;
        print_answer(&found, self.json, print_code)
    }
}

fn print_code(CodeWithOrder { code, order, .. }: CodeWithOrder) -> anyhow::Result<()> {
    let OperatorOrderView { order, email, .. } = order;
    let row = vec![
        cell(&code.code),
        cell(&code.redeemed_at),
        cell(&order.sale_id),
        cell(&order.id),
        cell(&order.status),
        cell(&email),
    ];
    print_table(&["code", "redeemed", "sale", "order", "status", "email"], [row])
}
