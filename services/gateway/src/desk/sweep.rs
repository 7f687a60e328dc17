//! Commits reservations that stay pending: their gateway died before it published, or RabbitMQ lost
//! them or is away.

use std::time::Duration;

use seckill_platform::{clock, retry::Outage};
use seckill_proto::KillMessage;

use super::Desk;
use crate::{Unavailable, gate::Phase};

const OVERDUE_AFTER: Duration = Duration::from_secs(2);
const SWEEP_EVERY: Duration = Duration::from_millis(500);

impl Desk {
    pub(super) async fn keep_sweeping(&self) {
        let mut outage = Outage::of("the commit of overdue reservations");
        loop {
            self.wake_sweeper.notified().await;
            tokio::time::sleep(SWEEP_EVERY).await;
            outage.observe(self.sweep().await);
        }
    }

    /// One batch at a time, and the log is followed before each, so that the sweeper does not pile
    /// onto an order service that is merely slow.
    async fn sweep(&self) -> Result<(), Unavailable> {
        let mut from = 0;
        // A gate that does not follow the log would never clear what is committed here.
        while self.catch_up().await?.phase == Phase::Open {
            let (next, mut reservations) =
                self.parts.gate.scan_pending(&self.gate_id, from).await?;
            let now_ms = clock::now_ms();
            // A time in the future comes from a gateway with a wrong clock, and says nothing.
            reservations
                .retain(|each| (now_ms - each.created_at_ms).abs() > clock::millis(OVERDUE_AFTER));
            if !reservations.is_empty() {
                let count = reservations.len() as u64;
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
