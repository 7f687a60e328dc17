//! Order ids: Snowflake ids of 41 bits of milliseconds, 10 of worker and 12 of sequence.
//! A gateway stamps an id only with a time inside its lease of the worker number.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use seckill_platform::{clock, lifecycle::Lifecycle, retry};
use seckill_proto::{ReleaseWorkerRequest, WorkerLease};
use tokio::sync::SetOnce;

use crate::backends::{Unavailable, order_client::OrderClient};

/// 2026-01-01 in UTC. The 41 bits last until 2095.
pub const EPOCH_MS: i64 = 1_767_225_600_000;
pub const WORKER_BITS: u32 = 10;
pub const SEQUENCE_BITS: u32 = 12;
const RENEW_EVERY: Duration = Duration::from_secs(60);
const RENEW_AT_MOST_EVERY: Duration = Duration::from_millis(250);

pub(crate) fn made_at_ms(order_id: i64) -> i64 {
    (order_id >> (WORKER_BITS + SEQUENCE_BITS)) + EPOCH_MS
}

#[derive(Default)]
pub struct OrderIds {
    state: Mutex<State>,
    leased: SetOnce<()>,
}

#[derive(Default)]
struct State {
    lease: Option<WorkerLease>,
    stamp_ms: i64,
    sequence: i64,
}

impl OrderIds {
    pub fn set_lease(&self, lease: WorkerLease) {
        let mut state = self.state.lock();
        if state.lease.as_ref().is_some_and(|old| old.number != lease.number) {
            // Ids keep rising even if the new number is lower.
            state.stamp_ms += 1;
        }
        state.lease = Some(lease);
        let _ = self.leased.set(());
    }

    pub(crate) fn worker_number(&self) -> Option<i64> {
        self.state.lock().lease.as_ref().map(|lease| lease.number)
    }

    pub(crate) async fn leased(&self) {
        self.leased.wait().await;
    }

    /// The stamp never goes back, whatever `now_ms` does, and runs ahead of it when more than
    /// 4,096 ids are wanted in a millisecond.
    pub fn next(&self, now_ms: i64) -> Result<i64, Unavailable> {
        let no_lease = |cause| Unavailable::new("order ids cannot be made", cause);
        let state = &mut *self.state.lock();
        let lease = state.lease.as_ref().ok_or_else(|| no_lease("no worker number is leased"))?;
        let earliest_ms = now_ms.max(lease.from_ms).max(EPOCH_MS + 1);
        let (stamp_ms, sequence) = if earliest_ms > state.stamp_ms {
            (earliest_ms, 0)
        } else if state.sequence + 1 < 1 << SEQUENCE_BITS {
            (state.stamp_ms, state.sequence + 1)
        } else {
            (state.stamp_ms + 1, 0)
        };
        if stamp_ms > lease.until_ms {
            return Err(no_lease("the lease has run out, or this machine's clock is far ahead"));
        }
        (state.stamp_ms, state.sequence) = (stamp_ms, sequence);
        Ok(((stamp_ms - EPOCH_MS) << WORKER_BITS | lease.number) << SEQUENCE_BITS | sequence)
    }

    /// No id is made after this.
    pub fn give_up_lease(&self) -> ReleaseWorkerRequest {
        let mut state = self.state.lock();
        ReleaseWorkerRequest { lease: state.lease.take(), last_used_ms: state.stamp_ms }
    }
}

pub(crate) fn keep_leased(ids: &Arc<OrderIds>, order_client: &OrderClient, lifecycle: &Lifecycle) {
    let (ids, order_client) = (ids.clone(), order_client.clone());
    let release = release(ids.clone(), order_client.clone());
    let renew = async move {
        loop {
            let lease = retry::until_ok("the order service", || async {
                let current = ids.state.lock().lease.clone();
                order_client.lease_worker(current).await
            });
            let lease = lease.await;
            let left_ms = u64::try_from(lease.until_ms - clock::now_ms()).unwrap_or(0);
            ids.set_lease(lease);
            tokio::time::sleep(
                Duration::from_millis(left_ms / 3).clamp(RENEW_AT_MOST_EVERY, RENEW_EVERY),
            )
            .await;
        }
    };
    lifecycle.spawn_worker_then("worker lease", renew, release);
}

/// If this fails, the lease runs out by itself.
async fn release(ids: Arc<OrderIds>, order_client: OrderClient) {
    let request = ids.give_up_lease();
    if request.lease.is_some() {
        let _ = order_client.release_worker(request).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: i64 = EPOCH_MS + 1_000_000;

    fn leased(number: i64, from_ms: i64, until_ms: i64) -> OrderIds {
        let ids = OrderIds::default();
        ids.set_lease(WorkerLease { number, from_ms, until_ms, token: String::new() });
        ids
    }

    #[test]
    fn an_id_is_time_then_worker_then_sequence() {
        let ids = leased(5, 0, NOW);
        assert_eq!(ids.next(NOW).unwrap(), (1_000_000 << 22) + (5 << 12));
        assert_eq!(ids.next(NOW).unwrap(), (1_000_000 << 22) + (5 << 12) + 1);
    }

    #[test]
    fn no_id_is_stamped_outside_the_lease() {
        assert!(OrderIds::default().next(NOW).is_err());
        let ids = leased(0, NOW, NOW);
        assert!(ids.next(NOW + 1).is_err());
        for _ in 0..4_096 {
            assert_eq!(ids.next(NOW - 5_000).unwrap() >> 22, 1_000_000);
        }
        assert!(ids.next(NOW).is_err());
    }

    #[test]
    fn ids_keep_rising_under_a_lower_number() {
        let ids = leased(9, 0, i64::MAX);
        let before = ids.next(NOW).unwrap();
        ids.set_lease(WorkerLease { number: 1, until_ms: i64::MAX, ..Default::default() });
        assert!(ids.next(NOW).unwrap() > before);
    }
}
