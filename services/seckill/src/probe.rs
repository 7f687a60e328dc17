//! `seckill probe`: a health check for an image that has no shell.

use std::time::Duration;

use anyhow::{Context, ensure};
use seckill_platform::http_client;

const PATIENCE: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct Args {
    /// Where the service's /readyz listens
    #[arg(long, env = "SECKILL_OPS_ADDR", default_value = "127.0.0.1:9081")]
    ops_addr: String,
}

pub async fn run(Args { ops_addr }: Args) -> anyhow::Result<()> {
    let url = format!(
        "http://{}/readyz",
        ops_addr.replace("0.0.0.0:", "127.0.0.1:").replace("[::]:", "[::1]:")
    );
    let client = http_client::builder(&url).no_proxy().timeout(PATIENCE).build()?;
    let answer = client
        .get(&url)
        .send()
        .await
        .with_context(|| format!("no answer at {ops_addr} (SECKILL_OPS_ADDR)"))?;
    ensure!(answer.status().is_success(), "the service at {ops_addr} is not ready");
    Ok(())
}
