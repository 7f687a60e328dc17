//! Removes the gate of a sale that is over. An audit loads it again.

use std::time::{Duration, Instant};

use seckill_platform::clock;

use super::Desk;
use crate::{Unavailable, gate::Retired};

/// Longer than a pass is good, so that whoever has one still finds their order at the gate.
const RETIRE_AFTER: Duration = Duration::from_secs(15 * 60);
/// Any gateway may have loaded the gate again.
const RETIRE_EVERY: Duration = Duration::from_secs(60);
/// If this one has.
const RETIRE_AGAIN_AFTER: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Retirement {
    /// As far as this gateway knows.
    pub is_retired: bool,
    done_at: Option<Instant>,
}

impl Desk {
    pub fn is_retired(&self) -> bool {
        self.retirement.lock().is_retired
    }

    pub fn is_long_over(&self) -> bool {
        clock::now_ms() - self.offer.load().terms.ends_at_ms > clock::millis(RETIRE_AFTER)
    }

    /// `false` if the gate is to be followed: the sale is not over, or reservations are pending.
    pub(super) async fn stay_retired(&self) -> Result<bool, Unavailable> {
        if !self.is_long_over() {
            return Ok(false);
        }
        let pause = if self.is_retired() { RETIRE_EVERY } else { RETIRE_AGAIN_AFTER };
        if self.retirement.lock().done_at.is_some_and(|at| at.elapsed() < pause) {
            return Ok(true);
        }
        let _alone = self.following.lock().await;
        let retired = self.parts.gate.retire(&self.gate_id).await?;
        let is_settled = retired != Retired::NotWhilePending;
        *self.retirement.lock() = Retirement {
            is_retired: retired == Retired::Yes,
            done_at: is_settled.then(Instant::now),
        };
        self.set_counters(None);
        Ok(is_settled)
    }
}
