//! Follows a run from outside, until all that was accepted is committed and mailed.

use std::time::{Duration, Instant};

use anyhow::Context;
use seckill_api::{DeliveryCounts, SaleView};
use seckill_platform::api_client::ApiClient;
use serde::Serialize;
use serde_json::from_value;
use tokio::sync::SetOnce;

use crate::{
    tally::SharedTally,
    usage::{ProcessUsage, Usage},
};

const SAMPLE_EVERY: Duration = Duration::from_millis(250);
const LAST_SAMPLES_EVERY: Duration = Duration::from_millis(25);
/// How long commits or mails may stand still before the run counts as failed.
const PATIENCE: Duration = Duration::from_secs(30);

/// Running totals.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Sample {
    pub secs: f64,
    pub accepted: u64,
    pub refused: u64,
    pub read: u64,
    pub committed: u64,
    pub mailed: u64,
}

pub struct Watched {
    pub started: Instant,
    pub timeline: Vec<Sample>,
    pub processes: Vec<ProcessUsage>,
}

/// Where the commits and the mails are counted.
pub trait Books {
    /// Orders committed, and mails sent if there are to be any.
    async fn count(&self) -> anyhow::Result<(u64, Option<u64>)>;
}

pub struct Sales<'a> {
    pub api: &'a ApiClient,
    pub ids: &'a [String],
    pub with_mail: bool,
}

impl Books for Sales<'_> {
    /// These counts come from the database up to 200 ms late, so times err on the long side.
    async fn count(&self) -> anyhow::Result<(u64, Option<u64>)> {
        let (mut committed, mut mailed) = (0, 0);
        let each =
            self.ids.iter().map(async |id| self.api.get(&format!("/admin/sales/{id}")).await);
        for sale in futures_util::future::try_join_all(each).await? {
            let sale: SaleView = from_value(sale)?;
            committed += u64::try_from(sale.held + sale.sold.context("the sale has no `sold`")?)?;
        }
        for id in self.ids.iter().filter(|_| self.with_mail) {
            let counts = self.api.get(&format!("/admin/sales/{id}/delivery-counts")).await?;
            let DeliveryCounts { items } =
                from_value(counts).context("the answer has no counts")?;
            let won = items.iter().filter(|each| {
                each.channel == "mail" && each.event == "created" && each.state == "sent"
            });
            mailed += u64::try_from(won.map(|each| each.count).sum::<i64>())?;
        }
        Ok((committed, self.with_mail.then_some(mailed)))
    }
}

fn ends_soon(timeline: &[Sample]) -> bool {
    let [.., last] = timeline else { return true };
    let left = last.accepted.saturating_sub(last.committed) as f64;
    left * last.secs <= last.committed as f64
}

/// Starts the clock, and runs `driving`.
pub async fn watch(
    driving: impl Future<Output = anyhow::Result<()>>,
    tally: &SharedTally,
    books: impl Books,
    mut usage: Usage,
) -> anyhow::Result<Watched> {
    let (started, all_answered, mut timeline) =
        (Instant::now(), SetOnce::new(), vec![Sample::default()]);
    let drive = async { driving.await.map(|()| _ = all_answered.set(())) };
    let sample = async {
        let (mut counted, mut last_moved) = ((0, None), Instant::now());
        loop {
            let is_answered = all_answered.initialized();
            // Only at the very end, so that looking does not slow down what is left.
            if is_answered && counted.1.is_none() && ends_soon(&timeline) {
                tokio::time::sleep(LAST_SAMPLES_EVERY).await;
            } else {
                tokio::time::sleep(SAMPLE_EVERY).await;
            }
            let asked = Instant::now();
            let now = match books.count().await {
                Err(_) if last_moved.elapsed() < PATIENCE => continue,
                now => now?,
            };
            if std::mem::replace(&mut counted, now) != now || !is_answered {
                last_moved = Instant::now();
            }
            usage.sample();
            let (committed, mailed) = now;
            let (accepted, refused, read) = {
                let tally = tally.lock();
                (tally.accepted.count, tally.refused.count, tally.read.count)
            };
            let secs = started.elapsed().as_secs_f64();
            timeline.push(Sample {
                secs,
                accepted,
                refused,
                read,
                committed,
                mailed: mailed.unwrap_or(0),
            });
            let is_done = committed >= accepted && mailed.is_none_or(|mailed| mailed >= accepted);
            if is_answered && (is_done || last_moved.elapsed() > PATIENCE) {
                return anyhow::Ok(());
            }
            // Counting many sales must not become much of the load.
            tokio::time::sleep(asked.elapsed().min(SAMPLE_EVERY)).await;
        }
    };
    tokio::try_join!(drive, sample)?;
    Ok(Watched { started, timeline, processes: usage.finish() })
}
