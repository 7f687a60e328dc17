//! Commits come first. Sending takes the database's time and the machine's, so it slows down while
//! the sales' logs grow quickly, and catches up afterwards.

use std::{num::NonZeroU32, time::Duration};

use parking_lot::Mutex;
use seckill_platform::clock::millis;

const EVENTS_PER_SEC_IN_A_RUSH: usize = 1_000;
/// For each channel.
pub const SENDS_PER_SEC_IN_A_RUSH: NonZeroU32 = NonZeroU32::new(500).unwrap();
/// However long a rush lasts, buyers must hear in time to pay.
pub const YIELD_FOR: Duration = Duration::from_secs(60);
/// The next events are expected as quickly as the last ones came. This is for their way here.
const MARGIN: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Rush(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    since_ms: i64,
    events: usize,
    on_until_ms: i64,
}

impl Rush {
    /// `at_ms` is when they were committed, so that reading an old log makes no rush.
    pub fn note(&self, events: usize, at_ms: i64) {
        let mut seen = self.0.lock();
        if (at_ms - seen.since_ms).abs() >= 1_000 {
            (seen.since_ms, seen.events) = (at_ms, 0);
        }
        seen.events += events;
        if seen.events >= EVENTS_PER_SEC_IN_A_RUSH {
            let on_until_ms = at_ms + (at_ms - seen.since_ms).abs() + millis(MARGIN);
            *seen = Seen { since_ms: at_ms, events: 0, on_until_ms };
        }
    }

    pub fn is_on(&self, now_ms: i64) -> bool {
        now_ms < self.0.lock().on_until_ms
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thousand_events_in_a_second_are_a_rush_until_they_stop() {
        let rush = Rush::default();
        for at_ms in (10_000..20_000).step_by(100) {
            rush.note(90, at_ms);
            assert!(!rush.is_on(at_ms));
        }
        rush.note(600, 30_000);
        rush.note(400, 30_900);
        assert!(rush.is_on(32_299) && !rush.is_on(32_300));
        rush.note(1_000, 31_000);
        assert!(rush.is_on(31_599) && !rush.is_on(31_600));
    }
}
