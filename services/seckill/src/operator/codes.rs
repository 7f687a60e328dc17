//! `seckill codes`.

use serde_json::json;

use super::{ClientArgs, parse_id};
use crate::output::{cell, print_json, print_table};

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
}

#[derive(clap::Args)]
pub struct Presented {
    /// As the buyer shows it
    code: String,
    /// Take only this sale's codes
    #[arg(long, value_parser = parse_id)]
    sale: Option<String>,
}

pub async fn run(args: ClientArgs<Verb>) -> anyhow::Result<()> {
    let (path, Presented { code, sale }) = match args.verb {
        Verb::Check(presented) => ("/admin/codes/check", presented),
        Verb::Redeem(presented) => ("/admin/codes/redeem", presented),
    };
    let found = args.api.client()?.post(path, &json!({ "code": code, "sale_id": sale })).await?;
    if args.json {
        return print_json(&found);
    }
    let order = &found["order"];
    let row = [
        &found["code"],
        &found["redeemed_at"],
        &order["sale_id"],
        &order["id"],
        &order["status"],
        &order["email"],
    ];
    print_table(&["code", "redeemed", "sale", "order", "status", "email"], [row.map(cell).to_vec()])
}
