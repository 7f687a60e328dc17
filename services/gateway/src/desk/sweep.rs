//! Commits reservations that stay pending: their gateway died before it published, or RabbitMQ lost
//! them or is away.

use std::time::Duration;

use seckill_platform::{clock, retry::Outage};
use seckill_proto::{KillMessage, LogPage};

use super::Desk;
use crate::{Unavailable, gate::Phase, ids};

const OVERDUE_AFTER: Duration = Duration::from_secs(2);
const SWEEP_EVERY: Duration = Duration::from_millis(500);

/// How far the commits have come, as this gateway has seen it in the log.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    /// When the newest committed order was made.
    newest_ms: i64,
    seen_at_ms: i64,
}

impl Progress {
    pub fn note(&mut self, page: &LogPage, now_ms: i64) {
        let entries = page.records.iter().flat_map(|record| &record.orders);
        let newest_ms = entries.map(|entry| ids::made_at_ms(entry.order_id)).max();
        if let Some(newest_ms) = newest_ms.filter(|newest_ms| *newest_ms > self.newest_ms) {
            *self = Self { newest_ms, seen_at_ms: now_ms };
        }
    }

    fn pass_over(&mut self, made_at_ms: i64) {
        self.newest_ms = self.newest_ms.max(made_at_ms.min(clock::now_ms()));
    }

    /// The queue keeps its order. While commits come, only what they have passed by is lost: the rest
    /// is waiting its turn, and committing it twice would slow an order service that is behind.
    fn overdue_before_ms(self, now_ms: i64) -> i64 {
        let is_moving = now_ms - self.seen_at_ms <= clock::millis(OVERDUE_AFTER);
        (if is_moving { self.newest_ms.min(now_ms) } else { now_ms }) - clock::millis(OVERDUE_AFTER)
    }
}

impl Desk {
    pub(super) async fn keep_sweeping(&self) {
        let mut outage = Outage::of("the commit of overdue reservations");
        loop {
            self.wake_sweeper.notified().await;
            tokio::time::sleep(self.parts.paced(SWEEP_EVERY).min(OVERDUE_AFTER)).await;
            outage.observe(self.sweep().await);
        }
    }

    /// One batch at a time, and the log is followed before each.
    async fn sweep(&self) -> Result<(), Unavailable> {
        let (mut from, before_ms) = (0, self.progress.lock().overdue_before_ms(clock::now_ms()));
        // A gate that does not follow the log would never clear what is committed here.
        while self.catch_up().await?.phase == Phase::Open {
            let (next, mut reservations) =
                self.parts.gate.scan_pending(&self.gate_id, from).await?;
            // A time in the future comes from a gateway with a wrong clock, and says nothing.
            let on_time = before_ms..clock::now_ms() + clock::millis(OVERDUE_AFTER);
            reservations.retain(|each| !on_time.contains(&each.created_at_ms));
            if !reservations.is_empty() {
                let count = reservations.len() as u64;
                // What is committed from here says nothing of the queue.
                let newest_ms =
                    reservations.iter().map(|each| ids::made_at_ms(each.order_id)).max();
                self.progress.lock().pass_over(newest_ms.unwrap_or(0));
                let kills = KillMessage { sale_id: self.sale_id(), reservations };
                self.parts.upstream.ledger().commit(kills).await?;
                self.parts.metrics.swept.inc_by(count);
            }
            from = next;
            if from == 0 {
                break;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backlog_is_left_to_the_queue_until_commits_stop() {
        let behind = Progress { newest_ms: 50_000, seen_at_ms: 60_000 };
        assert_eq!(behind.overdue_before_ms(62_000), 48_000);
        assert_eq!(behind.overdue_before_ms(62_001), 60_001);
    }
}
