//! Keeps to the number of mails a second that a provider allows.

use std::{num::NonZeroU32, time::Duration};

use parking_lot::Mutex;
use tokio::time::Instant;

/// Evenly spaced, with no burst after a pause, since providers count in windows of their own.
pub struct SendSlots {
    spacing: Duration,
    next: Mutex<Instant>,
}

impl SendSlots {
    pub fn new(per_sec: NonZeroU32, now: Instant) -> Self {
        Self { spacing: Duration::from_secs(1) / per_sec.get(), next: Mutex::new(now) }
    }

    /// When the caller may send its mail.
    pub fn take(&self, now: Instant) -> Instant {
        let mut next = self.next.lock();
        let slot = now.max(*next);
        *next = slot + self.spacing;
        slot
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slots_are_evenly_spaced_and_a_pause_saves_none_up() {
        let start = Instant::now();
        let slots = SendSlots::new(NonZeroU32::new(4).unwrap(), start);
        let take = |now_ms| (slots.take(start + Duration::from_millis(now_ms)) - start).as_millis();
        assert_eq!([0, 0, 100, 9_000, 9_000].map(take), [0, 250, 500, 9_000, 9_250]);
    }
}
