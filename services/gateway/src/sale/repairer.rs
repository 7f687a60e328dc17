//! What happens when the gate and the database disagree. A wrong gate is rebuilt from the log. A
//! database that has lost commits cannot be mended from here, so its sale is paused for an operator.

use std::sync::Arc;

use parking_lot::Mutex;

use super::log_reader::LogReader;
use crate::backends::{
    Unavailable,
    gate::{GateStatus, Phase},
};

pub struct Repairer {
    reader: Arc<LogReader>,
    /// How the counters differed from the stock rows at the last background audit.
    off_by: Mutex<Vec<i64>>,
}

impl Repairer {
    pub(super) fn new(reader: Arc<LogReader>) -> Self {
        Self { reader, off_by: Mutex::default() }
    }

    /// Rebuilds the gate from the log. A sale that was halted stays paused.
    pub async fn repair(&self) -> Result<(), Unavailable> {
        if self.reader.catch_up().await?.phase == Phase::Halted {
            self.pause_halted().await?;
            if !self.reader.context.snapshot().sale.paused {
                return Err(Unavailable::new("the sale is being halted", "it is not paused yet"));
            }
        }
        self.rebuild_for_operator().await
    }

    /// Before a resume. The other way round, another gateway would see a halted gate and pause again.
    pub async fn lift_halt(&self) -> Result<(), Unavailable> {
        match self.reader.catch_up().await {
            Ok(status) if status.phase == Phase::Halted => self.rebuild_for_operator().await,
            // Without Redis a sale can still be resumed; a halted gate will pause it again.
            _ => Ok(()),
        }
    }

    async fn rebuild_for_operator(&self) -> Result<(), Unavailable> {
        self.start_over("operator").await?;
        self.reader.catch_up().await.map(drop)
    }

    async fn start_over(&self, cause: &'static str) -> Result<(), Unavailable> {
        let context = &self.reader.context;
        context.deps.gate.start_over(&context.gate_id()).await?;
        self.reader.count_rebuild(cause);
        Ok(())
    }

    /// The background audit, for a gate at rest. It costs no call unless something is wrong.
    pub(super) async fn check_counters(&self, status: &GateStatus) -> Result<(), Unavailable> {
        let sale = self.reader.context.snapshot().sale.clone();
        if sale.log_head != status.position.cursor {
            return Ok(());
        }
        let off_by: Vec<i64> = sale
            .variants
            .iter()
            .zip(&status.counters)
            .map(|(variant, counter)| counter.saturating_sub(variant.available))
            .collect();
        // If a replay leaves the same difference, the stock rows are wrong and no further one would help.
        if *self.off_by.lock() == off_by {
            return Ok(());
        }
        if off_by.iter().all(|units| *units == 0) {
            *self.off_by.lock() = off_by;
            return Ok(());
        }
        // A replay would wipe out the sign that the database was restored.
        if !self.reader.take_lease().await || self.reader.catch_up().await? != *status {
            return Ok(());
        }
        // Noted before the replay, which may fail, be dropped, or meet another caller here.
        let noted = std::mem::replace(&mut *self.off_by.lock(), off_by.clone());
        if noted != off_by {
            self.start_over("audit").await.inspect_err(|_| *self.off_by.lock() = noted)?;
            self.reader.catch_up().await?;
        }
        Ok(())
    }

    pub(super) async fn pause_halted(&self) -> Result<(), Unavailable> {
        let sale = self.reader.context.snapshot().sale.clone();
        if sale.paused { Ok(()) } else { self.reader.context.pause_restored(sale.version).await }
    }
}
