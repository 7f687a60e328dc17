//! Keeps the gate up with the sale's log. Every gateway does this, and the gate's position decides
//! whose page counts. A first load, a flush, a failover and a new order all take this one path.

use std::{sync::atomic::Ordering, time::Duration};

use seckill_platform::{clock, retry::Outage};
use seckill_proto::ReadLogRequest;

use super::Desk;
use crate::{
    Unavailable,
    gate::{GateStatus, Phase},
};

/// The pace while reservations are pending, and the fastest.
const BUSY_PAUSE: Duration = Duration::from_millis(50);
const OPEN_PAUSE: Duration = Duration::from_millis(200);
const CLOSED_PAUSE: Duration = Duration::from_secs(5);
/// How long a batch waits for a gate that is loading.
const WAIT_FOR_GATE: Duration = Duration::from_secs(1);
/// Around its window a sale counts as open.
const MARGIN: Duration = Duration::from_secs(10);

impl Desk {
    pub fn note_log_head(&self, head: i64) {
        if self.log_head.swap(head, Ordering::Relaxed) != head {
            self.wake_follower.notify_one();
        }
    }

    /// Whether the sale is open, or is about to be, or just was.
    pub fn is_in_season(&self, now_ms: i64) -> bool {
        let (offer, margin) = (self.offer.load(), clock::millis(MARGIN));
        (offer.terms.starts_at_ms - margin..offer.terms.ends_at_ms + margin).contains(&now_ms)
    }

    pub(super) async fn keep_following(&self) {
        let mut outage = Outage::of("a sale's gate");
        loop {
            let status = outage.observe(self.follow().await);
            tokio::time::sleep(BUSY_PAUSE).await;
            let pause = match status {
                Some(status) if status.pending > 0 && status.phase == Phase::Open => continue,
                _ if self.is_in_season(clock::now_ms()) => OPEN_PAUSE,
                _ => CLOSED_PAUSE,
            };
            let _ = tokio::time::timeout(pause - BUSY_PAUSE, self.wake_follower.notified()).await;
        }
    }

    /// Asks the order service only if there is reason to expect news.
    async fn follow(&self) -> Result<GateStatus, Unavailable> {
        let status = self.gate_status().await?;
        let is_level = status.position.cursor == self.log_head.load(Ordering::Relaxed);
        if status.phase == Phase::Open && is_level && status.pending == 0 {
            return Ok(status);
        }
        let status = self.catch_up().await?;
        if status.phase == Phase::Halted {
            let cause = format!(
                "the gate of sale {0} had seen commits that the database no longer has; \
                 check the orders, then run `seckill audit --repair {0}`",
                self.sale_id()
            );
            return Err(Unavailable::new("the sale is halted", cause));
        }
        Ok(status)
    }

    /// Brings the gate up to all that was committed before this call.
    pub async fn catch_up(&self) -> Result<GateStatus, Unavailable> {
        let _turn = self.following.lock().await;
        let mut status = self.gate_status().await?;
        let mut goal = None;
        while status.phase != Phase::Halted {
            let from = status.position;
            if status.phase == Phase::Open && goal.is_some_and(|goal| from.cursor >= goal) {
                break;
            }
            let request = ReadLogRequest { sale_id: self.sale_id(), after_number: from.cursor };
            let page = self.parts.upstream.ledger().read_log(request).await?.into_inner();
            self.progress.lock().note(&page, clock::now_ms());
            goal.get_or_insert(page.head);
            if status.phase == Phase::Open && from.cursor == page.head {
                break;
            }
            if from.cursor < page.head
                && page.records.first().is_none_or(|first| first.number != from.cursor + 1)
            {
                let cause = format!("sale {} has no record {}", self.sale_id(), from.cursor + 1);
                return Err(Unavailable::new("the sale's log has a gap", cause));
            }
            if from.cursor == 0 {
                self.parts.metrics.gate_loads.inc();
                tracing::info!(
                    sale_id = self.sale_id(),
                    records = page.head,
                    "loading a sale's gate"
                );
            }
            self.parts.gate.apply(&self.gate_id, from, &page).await?;
            status = self.gate_status().await?;
        }
        Ok(status)
    }

    /// Makes a call that needs the gate open, and loads the gate if it is not.
    pub(super) async fn at_open_gate<T, F: Future<Output = Result<Option<T>, Unavailable>>>(
        &self,
        call: impl Fn() -> F,
    ) -> Result<T, Unavailable> {
        if let Some(answer) = call().await? {
            return Ok(answer);
        }
        self.show_changes().await;
        let closed = || Unavailable::new("the sale's stock is being loaded", "the gate is closed");
        call().await?.ok_or_else(closed)
    }

    /// Catches up if that is quick, so that a freed unit can be bought as soon as the answer is out.
    /// Otherwise the follower does it later.
    pub async fn show_changes(&self) {
        // Boxed, or every purchase would carry this large future for a path that few take.
        let _ = tokio::time::timeout(WAIT_FOR_GATE, Box::pin(self.catch_up())).await;
    }

    /// Rebuilds the gate from the log.
    pub async fn repair(&self) -> Result<(), Unavailable> {
        self.parts.gate.start_over(&self.gate_id).await?;
        self.catch_up().await.map(drop)
    }

    /// Reads the gate, and passes on what it shows.
    async fn gate_status(&self) -> Result<GateStatus, Unavailable> {
        let status = self.parts.gate.status(&self.gate_id).await;
        let open = status.as_ref().ok().filter(|status| status.phase == Phase::Open);
        self.set_counters(open.map(|status| status.counters.clone()));
        let status = status?;
        self.position.send_if_modified(|seen| std::mem::replace(seen, status.position) != *seen);
        if status.pending > 0 {
            self.wake_sweeper.notify_one();
        }
        Ok(status)
    }
}
