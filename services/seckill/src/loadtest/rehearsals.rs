//! What a rehearsal needs before and after: stand-ins for its receivers, and its removal.

use std::time::Duration;

use seckill_cli::output::print;
use seckill_loadtest::{
    Sequel, StandIn,
    baselines::{take_mails, take_webhooks},
};
use seckill_platform::{
    api_client::{Method, text},
    net,
};

use crate::{client::ApiArgs, settings::Check};

const LOOK_EVERY: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct StandInArgs {
    /// Where the run takes its webhooks; the notification service must be able to reach it
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:0")]
    webhook_addr: String,
    /// How long that shop takes to answer; a webhook times out after 10 s
    #[arg(long, value_name = "MS", default_value = "0", value_parser = clap::value_parser!(u16).range(..10_000))]
    webhook_delay_ms: u16,
    /// With --mail, where the run takes its mail
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:0")]
    smtp_addr: String,
    /// How long a round trip to that mail server takes
    #[arg(long, value_name = "MS", default_value = "0", requires = "mail")]
    mail_delay_ms: u16,
}

fn millis(count: u16) -> Duration {
    Duration::from_millis(count.into())
}

impl From<StandInArgs> for Sequel {
    fn from(args: StandInArgs) -> Self {
        Self::Life {
            shop: StandIn { address: args.webhook_addr, delay: millis(args.webhook_delay_ms) },
            mail_server: StandIn { address: args.smtp_addr, delay: millis(args.mail_delay_ms) },
        }
    }
}

pub async fn smtp_sink(address: &str, delay_ms: u16) -> anyhow::Result<()> {
    let listener = net::listen(address, "the address").await?;
    print(format_args!("Taking mail at smtp://{}", listener.local_addr()?))?;
    Ok(take_mails(listener, millis(delay_ms), |_| {}).await?)
}

pub async fn webhook_sink(address: &str, delay_ms: u16) -> anyhow::Result<()> {
    let listener = net::listen(address, "the address").await?;
    print(format_args!("Taking webhooks at http://{}", listener.local_addr()?))?;
    Ok(take_webhooks(listener, millis(delay_ms), |_| {}).await?)
}

pub async fn clean(args: ApiArgs) -> anyhow::Result<()> {
    let mut check = Check::default();
    let api = args.check(&mut check);
    let api = check.finish(|| api)?;
    let rehearsals = async || api.list("/admin/sales?rehearsals=true").await;
    let doomed = rehearsals().await?;
    for sale in &doomed {
        api.send(Method::DELETE, &format!("/admin/sales/{}", text(sale, "id")?), None).await?;
    }
    let is_doomed = |sale: &serde_json::Value| doomed.iter().any(|each| each["id"] == sale["id"]);
    if !doomed.is_empty() {
        print("Removing the rehearsals. That goes on if you stop this command.")?;
    }
    while rehearsals().await?.iter().any(is_doomed) {
        tokio::time::sleep(LOOK_EVERY).await;
    }
    print(format_args!("Rehearsals removed: {}.", doomed.len()))
}
