//! Keeps the gate up with the sale's log. A first load, a flush, a failover and a new order all take
//! this one path. Gateways take turns to spare each other the work; it is the gate's position that
//! decides whose page counts.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use seckill_platform::{clock, retry::Outage};
use seckill_proto::ReadLogRequest;
use tokio::time::Instant;

use super::Desk;
use crate::{
    Unavailable,
    gate::{GateStatus, Phase, TURN_LASTS},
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
            let status = match self.stay_retired().await {
                Ok(true) => Ok(None),
                Ok(false) => self.follow().await.map(Some),
                Err(error) => Err(error),
            };
            let status = outage.observe(status).flatten();
            tokio::time::sleep(self.parts.paced(BUSY_PAUSE)).await;
            let pause = match status {
                Some(GateStatus { phase: Phase::Loading, .. })
                | Some(GateStatus { phase: Phase::Open, pending: 1.., .. }) => continue,
                _ if self.is_in_season(clock::now_ms()) => OPEN_PAUSE,
                _ => CLOSED_PAUSE,
            };
            let _ = tokio::time::timeout(pause - BUSY_PAUSE, self.wake_follower.notified()).await;
        }
    }

    /// Asks the order service only if there is reason to expect news, and nobody else is asking.
    async fn follow(&self) -> Result<GateStatus, Unavailable> {
        let mut status = self.gate_status().await?;
        let is_level = self.has_read_log.load(Ordering::Relaxed)
            && status.position.cursor == self.log_head.load(Ordering::Relaxed);
        if status.phase == Phase::Open && is_level && status.pending == 0 {
            self.check_counters(&status).await?;
        } else if status.phase != Phase::Halted && self.has_turn().await {
            // Long enough for a gateway that can reach the log to take over.
            let stand_back = |_: &_| *self.no_turn_until.lock() = Instant::now() + 2 * TURN_LASTS;
            status = self.catch_up().await.inspect_err(stand_back)?;
            if status.pending > 0 {
                self.wake_sweeper.notify_one();
            }
        }
        if status.phase == Phase::Halted {
            self.pause_halted().await?;
        }
        Ok(status)
    }

    /// A full Redis cannot note whose turn it is, and following is what frees its memory.
    pub(super) async fn has_turn(&self) -> bool {
        let may_ask = Instant::now() >= *self.no_turn_until.lock();
        may_ask
            && self.parts.gate.take_turn(&self.gate_id, self.parts.follower).await.unwrap_or(true)
    }

    /// Brings the gate up to all that was committed before this call.
    pub async fn catch_up(&self) -> Result<GateStatus, Unavailable> {
        let _alone = self.following.lock().await;
        let mut status = self.gate_status().await?;
        let mut goal = None;
        while status.phase != Phase::Halted {
            let from = status.position;
            if let Some(goal) = goal {
                if status.phase == Phase::Open && from.cursor >= goal {
                    break;
                }
                // A long replay keeps the turn.
                self.has_turn().await;
            }
            let request = ReadLogRequest { sale_id: self.sale_id(), after_number: from.cursor };
            let page = self.parts.upstream.ledger().read_log(request).await?.into_inner();
            self.progress.lock().note(&page, clock::now_ms());
            self.has_read_log.store(true, Ordering::Relaxed);
            goal.get_or_insert(page.head);
            if status.phase == Phase::Open && from.cursor == page.head && from.is_in(&page) {
                break;
            }
            if from.cursor < page.head
                && page.records.first().is_none_or(|first| first.number != from.cursor + 1)
            {
                let cause = format!("sale {} has no record {}", self.sale_id(), from.cursor + 1);
                return Err(Unavailable::new("the sale's log has a gap", cause));
            }
            let applied = self.parts.gate.apply(&self.gate_id, from, &page).await?;
            self.parts.metrics.pages.add(if applied { "applied" } else { "overtaken" }, 1);
            status = self.gate_status().await?;
        }
        Ok(status)
    }

    /// Like [`Self::catch_up`], with one visit to the log for all who ask meanwhile.
    pub async fn catch_up_together(self: &Arc<Self>) -> Result<(), Unavailable> {
        let catch_up =
            |desk: Arc<Self>, waiting| async move { desk.catch_up().await.map(|_| waiting) };
        self.catching_up.enqueue((), self, catch_up).answer().await
    }

    /// Makes a call that needs the gate open, and has the gate loaded if it is not.
    pub(super) async fn at_open_gate<T, F: Future<Output = Result<Option<T>, Unavailable>>>(
        &self,
        call: impl Fn() -> F,
    ) -> Result<T, Unavailable> {
        if let Some(answer) = call().await? {
            return Ok(answer);
        }
        let load = async {
            while self.follow().await.is_ok_and(|status| status.phase == Phase::Loading) {
                tokio::time::sleep(BUSY_PAUSE / 5).await;
            }
        };
        // Boxed, or every purchase would carry this large future for a path that few take.
        let _ = tokio::time::timeout_at(Instant::now() + WAIT_FOR_GATE, Box::pin(load)).await;
        let closed = || Unavailable::new("the sale's stock is being loaded", "the gate is closed");
        call().await?.ok_or_else(closed)
    }

    /// Catches up if that is quick, so that a freed unit can be bought as soon as the answer is out.
    /// Otherwise the follower does it later.
    pub async fn show_changes(&self) {
        if !self.is_long_over() {
            let _ = tokio::time::timeout(WAIT_FOR_GATE, Box::pin(self.catch_up())).await;
        }
    }

    /// Reads the gate, and passes on what it shows.
    pub(super) async fn gate_status(&self) -> Result<GateStatus, Unavailable> {
        let before = *self.position.borrow();
        let status = self.parts.gate.status(&self.gate_id).await;
        let open = status.as_ref().ok().filter(|status| status.phase == Phase::Open);
        self.set_counters(open.filter(|_| !self.is_long_over()).map(|open| open.counters.clone()));
        let status = status?;
        self.note_rebuild(before, &status);
        self.position.send_if_modified(|seen| std::mem::replace(seen, status.position) != *seen);
        self.backlog.store(status.pending, Ordering::Relaxed);
        self.halted.store(status.phase == Phase::Halted, Ordering::Relaxed);
        self.retirement.lock().is_retired = false;

        Ok(status)
    }
}
