//! What happens when the gate and the database disagree. A wrong gate is rebuilt from the log. A
//! database that has lost commits cannot be mended from here, so its sale is paused for an operator.

use std::sync::atomic::Ordering;

use seckill_proto::{ChangeSaleRequest, Halt, change_sale_request::Kind};

use super::Desk;
use crate::{
    Unavailable,
    gate::{GateStatus, Loss, Phase, Position},
};

impl Desk {
    pub fn is_halted(&self) -> bool {
        self.halted.load(Ordering::Relaxed)
    }

    /// Rebuilds the gate from the log. A sale that was halted stays paused.
    pub async fn repair(&self) -> Result<(), Unavailable> {
        if self.catch_up().await?.phase == Phase::Halted {
            self.pause_halted().await?;
            if !self.offer().sale.paused {
                return Err(Unavailable::new("the sale is being halted", "it is not paused yet"));
            }
        }
        self.rebuild("operator").await
    }

    /// Before a resume. The other way round, another gateway would see a halted gate and pause again.
    pub async fn lift_halt(&self) -> Result<(), Unavailable> {
        match self.catch_up().await {
            Ok(status) if status.phase == Phase::Halted => self.rebuild("operator").await,
            // Without Redis a sale can still be resumed; a halted gate will pause it again.
            _ => Ok(()),
        }
    }

    async fn rebuild(&self, cause: &'static str) -> Result<(), Unavailable> {
        self.parts.gate.start_over(&self.gate_id).await?;
        self.count_rebuild(cause);
        self.catch_up().await.map(drop)
    }

    /// The background audit, for a gate at rest. It costs no call unless something is wrong.
    pub(super) async fn check_counters(&self, status: &GateStatus) -> Result<(), Unavailable> {
        let sale = self.offer().sale.clone();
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
        if off_by.iter().any(|units| *units != 0) {
            // A replay would wipe out the sign that the database was restored.
            if !self.has_turn().await || self.catch_up().await? != *status {
                return Ok(());
            }
            self.rebuild("audit").await?;
        }
        *self.off_by.lock() = off_by;
        Ok(())
    }

    pub(super) async fn pause_halted(&self) -> Result<(), Unavailable> {
        let sale = self.offer().sale.clone();
        if sale.paused { Ok(()) } else { self.pause_restored(sale.version).await }
    }

    /// Does nothing if the database has a later version, as it has once an operator has resumed.
    pub async fn pause_restored(&self, seen_version: i64) -> Result<(), Unavailable> {
        let sale_id = self.sale_id();
        let kind = Some(Kind::Halt(Halt { seen_version }));
        let request = ChangeSaleRequest { operator: "system".into(), sale_id, kind };
        let sale = self.parts.upstream.catalog().change_sale(request).await?.into_inner();
        if sale.paused {
            self.parts.metrics.halts.inc();
            tracing::error!(
                sale_id,
                "the database has lost changes to this sale, so it is paused; \
                 check its orders, then run `seckill sale resume {sale_id}`"
            );
        }
        self.update(sale);
        Ok(())
    }

    /// `before` is where the gate stood before `status` was asked for.
    pub(super) fn note_rebuild(&self, before: Position, status: &GateStatus) {
        let now = status.position;
        match status.started_over {
            Some(Loss::Missing) if before == Position::default() || self.is_long_over() => {
                self.parts.metrics.rebuilds.add("load", 1);
                tracing::info!(sale_id = self.sale_id(), "loading a sale's gate");
            }
            Some(Loss::Missing) => self.count_rebuild("missing"),
            Some(Loss::Damaged) => self.count_rebuild("damaged"),
            None if now.epoch == before.epoch && now.cursor < before.cursor => {
                self.count_rebuild("rollback");
            }
            None => {}
        }
    }

    fn count_rebuild(&self, cause: &'static str) {
        self.parts.metrics.rebuilds.add(cause, 1);
        tracing::warn!(sale_id = self.sale_id(), cause, "rebuilding a sale's gate from its log");
    }
}
