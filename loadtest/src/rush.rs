//! Every buyer tries once, as fast as the connections allow.

use std::time::{Duration, Instant};

use anyhow::Context;
use chrono::{TimeDelta, Utc};
use indicatif::{ProgressBar, ProgressStyle};
use seckill_platform::api_client::{ApiClient, text};
use serde_json::{Value, json};
use tokio::task::JoinSet;

use crate::{
    Report,
    crowd::{Lane, Shop, Tally},
};

const RUN_WITHIN: TimeDelta = TimeDelta::hours(1);
/// How long commits may stand still before the run counts as failed.
const COMMIT_PATIENCE: Duration = Duration::from_secs(30);
const POLL_EVERY: Duration = Duration::from_millis(20);

pub struct Rush<'a> {
    /// With the operators' token.
    pub api: &'a ApiClient,
    pub shop: Shop,
    /// Open, with one variant, a price, and nobody else buying.
    pub sale_id: &'a str,
    pub buyers: usize,
    pub connections: usize,
}

/// A sale that is off the public list and sends no mail.
pub async fn create_sale(api: &ApiClient, stock: usize) -> anyhow::Result<String> {
    let now = Utc::now();
    let sale = json!({
        "item": { "name": "Load test" }, "currency": "USD", "price": 100, "stock": stock,
        "starts_at": now - TimeDelta::minutes(1), "ends_at": now + RUN_WITHIN,
        "pay_within_secs": RUN_WITHIN.num_seconds(), "visibility": "unlisted", "send_mail": false,
    });
    Ok(text(&api.post("/admin/sales", &sale).await?, "id")?.to_owned())
}

impl Rush<'_> {
    pub async fn run(&self) -> anyhow::Result<Report> {
        let lanes = self.fetch_passes().await?;

        let progress = self.progress("buying")?;
        let started = Instant::now();
        let buying =
            lanes.into_iter().map(|lane| lane.buy(self.sale_id.to_owned(), progress.clone()));
        let mut tally = Tally::new()?;
        for lane in buying.collect::<JoinSet<_>>().join_all().await {
            tally.merge(lane?)?;
        }
        let answered_in = started.elapsed();
        progress.finish_and_clear();

        self.await_commits(tally.accepted).await?;
        let committed_in = started.elapsed();
        let audit = self.audit_at_rest().await?;
        Ok(Report::new(self, &tally, answered_in, committed_in, audit))
    }

    async fn fetch_passes(&self) -> anyhow::Result<Vec<Lane>> {
        let expires_secs = (Utc::now() + RUN_WITHIN).timestamp();
        let (progress, mut lanes) = (self.progress("fetching passes")?, JoinSet::new());
        for lane in 0..self.connections.min(self.buyers) {
            let numbers = (lane..self.buyers).step_by(self.connections);
            let bearers =
                numbers.map(|number| self.shop.bearer(self.sale_id, number, expires_secs));
            let (url, sale_id) = (self.api.base_url().to_owned(), self.sale_id.to_owned());
            let bearers = bearers.collect::<anyhow::Result<_>>()?;
            lanes.spawn(Lane::fetch_passes(url, sale_id, bearers, progress.clone()));
        }
        let lanes = lanes.join_all().await;
        progress.finish_and_clear();
        lanes.into_iter().collect()
    }

    /// A sale's `held` comes from the database, up to 200 ms late, so the time errs on the long side.
    async fn await_commits(&self, accepted: u64) -> anyhow::Result<()> {
        let (mut committed, mut last_moved) = (0, Instant::now());
        while committed < accepted && last_moved.elapsed() < COMMIT_PATIENCE {
            tokio::time::sleep(POLL_EVERY).await;
            let sale = self.api.get(&format!("/admin/sales/{}", self.sale_id)).await?;
            let held = sale["held"].as_u64().context("the sale has no `held`")?;
            if held > committed {
                (committed, last_moved) = (held, Instant::now());
            }
        }
        Ok(())
    }

    async fn audit_at_rest(&self) -> anyhow::Result<Value> {
        let started = Instant::now();
        loop {
            let audit = self.api.get(&format!("/admin/sales/{}/audit", self.sale_id)).await?;
            if audit["at_rest"] == true || started.elapsed() > COMMIT_PATIENCE {
                return Ok(audit);
            }
            tokio::time::sleep(POLL_EVERY).await;
        }
    }

    /// Shown only on a terminal.
    fn progress(&self, label: &'static str) -> anyhow::Result<ProgressBar> {
        let style = ProgressStyle::with_template("{msg:16} {bar:40} {human_pos}/{human_len}")?;
        Ok(ProgressBar::new(self.buyers as u64).with_style(style).with_message(label))
    }
}
