//! Whether payments could reach us. Gateways send a heartbeat through the order service into the
//! database, the same way that a payment comes, so a gap in the beats is an outage of any of them.

use std::time::Duration;

use crate::order::Order;

/// Each gateway sends one.
pub const HEARTBEAT_EVERY: Duration = Duration::from_secs(1);
/// How long a beat vouches for.
const BEAT_LASTS_MS: i64 = HEARTBEAT_EVERY.as_millis() as i64 + 500;
const OUTAGE_FROM_MS: i64 = 5_000;
/// A checkout's retries back off, so the grace is as long as the outage, within these bounds.
const SHORTEST_GRACE_MS: i64 = 10_000;
const LONGEST_GRACE_MS: i64 = 15 * 60_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Uptime {
    pub beat_at_ms: i64,
    pub outage_began_ms: i64,
    pub grace_until_ms: i64,
}

impl Uptime {
    pub fn after_beat(self, now_ms: i64) -> Self {
        let gap_ms = now_ms - self.beat_at_ms;
        if gap_ms < OUTAGE_FROM_MS {
            return Self { beat_at_ms: now_ms.max(self.beat_at_ms), ..self };
        }
        // Nothing was running before the very first beat.
        let grace_ms = if self.beat_at_ms == 0 {
            0
        } else {
            gap_ms.clamp(SHORTEST_GRACE_MS, LONGEST_GRACE_MS)
        };
        Self {
            beat_at_ms: now_ms,
            outage_began_ms: self.beat_at_ms + BEAT_LASTS_MS,
            grace_until_ms: self.grace_until_ms.max(now_ms + grace_ms),
        }
    }

    /// Deadlines after this are not enforced yet, as an outage may be under way.
    pub fn horizon_ms(self, now_ms: i64) -> i64 {
        now_ms.min(self.beat_at_ms + BEAT_LASTS_MS)
    }

    /// The new deadline of an overdue order that was running during the last outage.
    pub fn grace_for(self, order: &Order, now_ms: i64) -> Option<i64> {
        (now_ms < self.grace_until_ms && order.created_at_ms <= self.outage_began_ms)
            .then_some(self.grace_until_ms)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn created_at(created_at_ms: i64) -> Order {
        Order { created_at_ms, ..Order::default() }
    }

    #[test]
    fn holds_that_ran_during_an_outage_get_as_long_again() {
        let steady = Uptime::default().after_beat(100_000).after_beat(101_000);
        assert_eq!(steady.grace_for(&created_at(0), 101_000), None);
        assert_eq!((steady.horizon_ms(101_900), steady.horizon_ms(160_000)), (101_900, 102_500));

        let recovered = steady.after_beat(161_000).after_beat(162_000);
        assert_eq!(recovered.grace_for(&created_at(101_000), 162_000), Some(221_000));
        assert_eq!(recovered.grace_for(&created_at(101_000), 221_000), None);
        assert_eq!(recovered.grace_for(&created_at(161_500), 162_000), None);

        assert_eq!(steady.after_beat(107_000).grace_until_ms, 117_000);
        assert_eq!(steady.after_beat(9_000_000).grace_until_ms, 9_900_000);
    }

    #[test]
    fn a_short_gap_is_no_outage_and_a_slow_clock_turns_nothing_back() {
        let steady = Uptime::default().after_beat(100_000);
        assert_eq!(steady.after_beat(104_999), Uptime { beat_at_ms: 104_999, ..steady });
        assert_eq!(steady.after_beat(105_000).grace_until_ms, 115_000);
        assert_eq!(steady.after_beat(99_000), steady);
    }

    #[test]
    fn a_second_outage_does_not_shorten_the_grace_of_the_first() {
        let recovered = Uptime::default().after_beat(100_000).after_beat(400_000);
        assert_eq!(recovered.after_beat(406_000).grace_until_ms, 700_000);
    }
}
