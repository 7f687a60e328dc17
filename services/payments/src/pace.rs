//! Spaces calls evenly, so that no second has more than a provider allows.

use std::{num::NonZeroU32, time::Duration};

use parking_lot::Mutex;
use tokio::time::{Instant, sleep_until};

use crate::provider::{Error, Result};

/// A caller who would wait longer is told to come back.
const LONGEST_WAIT: Duration = Duration::from_secs(4);
const PAUSE_AFTER_REFUSAL: Duration = Duration::from_secs(1);

pub struct Pace {
    alone: Duration,
    state: Mutex<State>,
}

struct State {
    interval: Duration,
    next: Instant,
}

impl Pace {
    pub fn new(calls_per_sec: NonZeroU32) -> Self {
        let alone = Duration::from_secs(1) / calls_per_sec.get();
        Self { alone, state: Mutex::new(State { interval: alone, next: Instant::now() }) }
    }

    pub fn share_between(&self, gateways: u32) {
        self.state.lock().interval = self.alone * gateways.max(1);
    }

    fn take_slot(&self, now: Instant) -> Result<Instant> {
        let mut state = self.state.lock();
        let slot = state.next.max(now);
        if slot > now + LONGEST_WAIT {
            return Err(Error::Busy);
        }
        state.next = slot + state.interval;
        Ok(slot)
    }

    pub async fn wait(&self) -> Result<()> {
        sleep_until(self.take_slot(Instant::now())?).await;
        Ok(())
    }

    /// For when the provider has said that it was too much. The shop may be calling it too.
    pub fn back_off(&self) -> Error {
        let mut state = self.state.lock();
        state.next = state.next.max(Instant::now() + PAUSE_AFTER_REFUSAL);
        Error::Busy
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gateways_share_the_rate_and_nobody_waits_for_long() {
        let (pace, now) = (Pace::new(NonZeroU32::new(20).unwrap()), Instant::now());
        pace.share_between(2);
        let slots =
            std::iter::from_fn(|| pace.take_slot(now).ok()).map(|slot| (slot - now).as_millis());
        assert!(slots.eq((0..=4_000).step_by(100)));
    }
}
