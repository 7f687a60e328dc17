//! Removes the gate of a sale that is long over. An audit loads it again.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::context::SaleContext;
use crate::backends::{Unavailable, gate::Retired};

/// Any gateway may have loaded the gate again.
const RETIRE_EVERY: Duration = Duration::from_secs(60);
/// If this one has.
const RETIRE_AGAIN_AFTER: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Retirement(Mutex<State>);

#[derive(Default)]
struct State {
    /// As far as this gateway knows.
    is_retired: bool,
    done_at: Option<Instant>,
}

impl Retirement {
    pub fn is_retired(&self) -> bool {
        self.0.lock().is_retired
    }

    pub fn note_loaded(&self) {
        self.0.lock().is_retired = false;
    }

    /// `false` if the gate is to be followed: the sale is not over, or reservations are pending.
    /// `reading` is held by whoever reads the log.
    pub async fn keep_retired(
        &self,
        context: &SaleContext,
        reading: &tokio::sync::Mutex<()>,
    ) -> Result<bool, Unavailable> {
        if !context.is_long_over() {
            return Ok(false);
        }
        let pause = if self.is_retired() { RETIRE_EVERY } else { RETIRE_AGAIN_AFTER };
        if self.0.lock().done_at.is_some_and(|at| at.elapsed() < pause) {
            return Ok(true);
        }
        let _alone = reading.lock().await;
        let retired = context.deps.gate.retire(&context.gate_id()).await?;
        let is_settled = retired != Retired::NotWhilePending;
        *self.0.lock() =
            State { is_retired: retired == Retired::Yes, done_at: is_settled.then(Instant::now) };
        context.set_counters(None);
        Ok(is_settled)
    }
}
