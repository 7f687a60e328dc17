//! Writing to a sale's people, and how far that has come.

use seckill_api::{MessageView, Messages};
use seckill_platform::api_client::ApiClient;
use serde_json::json;

use super::ids::SaleId;
use crate::output::{cell, print, print_answer, print_table};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    sale: SaleId,
    /// Whom it is for
    #[arg(long, value_parser = ["buyers", "waiting-list", "entrants", "reminders"])]
    to: String,
    /// The e-mail's subject
    #[arg(long)]
    subject: String,
    /// Plain text; an empty line starts a paragraph
    #[arg(long)]
    text: String,
    /// Send it to this e-mail alone
    #[arg(long, value_name = "EMAIL", conflicts_with = "send")]
    test_to: Option<String>,
    /// Send it to all; without this, it is only shown and counted
    #[arg(long)]
    send: bool,
    /// A name for it, so that running the command twice sends it once
    #[arg(long, requires = "send")]
    reference: Option<String>,
}

pub async fn send(api: &ApiClient, args: Args, as_json: bool) -> anyhow::Result<()> {
    let Args { sale, to, subject, text, test_to, send, reference } = args;
    let dry_run = !send && test_to.is_none();
    let message = json!({
        "audience": to.replace('-', "_"), "subject": subject, "text": text,
        "test_to": test_to, "reference": reference, "dry_run": dry_run,
    });
    let answer = api.post(&format!("{}/messages", sale.path()), &message).await?;
    print_answer(&answer, as_json, |MessageView { subject, text, recipients, done, .. }| {
        match dry_run {
            true => print(format_args!(
                "Subject: {subject}\n\n{text}\n\nRecipients: {recipients}. Add --test-to EMAIL, or --send."
            )),
            false => print(format_args!("Recipients: {recipients}. Told so far: {done}.")),
        }
    })
}

pub async fn list(api: &ApiClient, sale: &SaleId, as_json: bool) -> anyhow::Result<()> {
    let row = |it: &MessageView| {
        let state = if it.finished { "done" } else { "to do" };
        vec![
            cell(&it.at),
            cell(&it.kind),
            cell(&it.audience),
            format!("{}/{}", it.done, it.recipients),
            state.into(),
            cell(&it.subject),
        ]
    };
    print_answer(
        &api.get(&format!("{}/messages", sale.path())).await?,
        as_json,
        |Messages { items }| {
            print_table(
                &["at", "kind", "to", "progress", "state", "subject"],
                items.iter().map(row),
            )
        },
    )
}
