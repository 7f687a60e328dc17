//! Tells a reservation that is lost from one that is only waiting in the queue.

use std::time::Duration;

use seckill_platform::clock;
use seckill_proto::LogPage;

use crate::backends::ids;

pub const OVERDUE_AFTER: Duration = Duration::from_secs(2);

/// How far the commits have come, as this gateway has seen it in the log.
#[derive(Clone, Copy, Default)]
pub struct Progress {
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

    pub fn pass_over(&mut self, made_at_ms: i64) {
        self.newest_ms = self.newest_ms.max(made_at_ms.min(clock::now_ms()));
    }

    /// The queue keeps its order. While commits come, only what they have passed by is lost: the rest
    /// is still queued, and committing it twice would slow an order service that is behind.
    pub fn overdue_before_ms(self, now_ms: i64) -> i64 {
        let is_moving = now_ms - self.seen_at_ms <= clock::millis(OVERDUE_AFTER);
        (if is_moving { self.newest_ms.min(now_ms) } else { now_ms }) - clock::millis(OVERDUE_AFTER)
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
