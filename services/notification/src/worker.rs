//! Sends the deliveries that are due. Any number of couriers can share the table.

use std::{collections::HashMap, sync::Arc, time::Duration};

use futures_util::future::join_all;
use seckill_platform::{
    clock,
    database::Database,
    lifecycle::Lifecycle,
    metrics::Counters,
    retry::{self, Outage},
    trace,
};
use seckill_proto::{Channel, Delivery, Named, Order, OrderStatus, Sale};
use tokio::sync::Notify;
use tracing::Instrument;

use crate::{
    carrier::{Carrier, SendError, Subject},
    store::{self, Outcome},
    upstream::Upstream,
};

/// Also the most connections to the receiving server.
const LANES: usize = 8;
const DELIVERIES_PER_CLAIM: i64 = 16;
/// How soon another courier takes over from one that died.
const CLAIM_LASTS: Duration = Duration::from_secs(10);
const EXTEND_CLAIM_EVERY: Duration = Duration::from_secs(3);
/// How long a stop waits for a delivery that is on its way.
const STOP_GRACE: Duration = Duration::from_secs(10);
const LOOK_EVERY: Duration = Duration::from_secs(1);

const SHORTEST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(3600);
const GIVE_UP_AFTER: Duration = Duration::from_secs(3 * 24 * 3600);

pub struct Courier {
    pub database: Database,
    pub upstream: Upstream,
    pub carrier: Box<dyn Carrier>,
    pub wake: Arc<Notify>,
    pub lifecycle: Lifecycle,
    pub attempts: Counters,
}

/// What the claimed deliveries are about.
#[derive(Default)]
struct Subjects {
    sales: HashMap<i64, Sale>,
    orders: HashMap<i64, Order>,
}

impl Courier {
    pub async fn run(self) {
        // Apart from the lanes, any of which may be waiting for a slow server.
        let clock = self.lifecycle.unless_stopping(async {
            loop {
                self.wake.notify_one();
                tokio::time::sleep(LOOK_EVERY).await;
            }
        });
        let _: (_, Option<()>) = tokio::join!(join_all((0..LANES).map(|_| self.run_lane())), clock);
    }

    /// A lane that finds work wakes the next.
    async fn run_lane(&self) {
        let mut outage = Outage::of(if self.carrier.channel() == Channel::Mail {
            "mail delivery"
        } else {
            "webhook delivery"
        });
        while !self.lifecycle.is_stopping() {
            match outage.observe(self.send_next_claim().await) {
                Some(true) => None,
                Some(false) => self.lifecycle.unless_stopping(self.wake.notified()).await,
                None => self.lifecycle.unless_stopping(tokio::time::sleep(LOOK_EVERY)).await,
            };
        }
    }

    /// Says whether anything was due.
    async fn send_next_claim(&self) -> anyhow::Result<bool> {
        let claim_end = || clock::now_ms() + clock::millis(CLAIM_LASTS);
        let claimed =
            store::claim(&self.database, self.carrier.channel(), claim_end(), DELIVERIES_PER_CLAIM)
                .await?;
        if claimed.is_empty() {
            return Ok(false);
        }
        self.wake.notify_one();

        let keep_claim = async {
            loop {
                tokio::time::sleep(EXTEND_CLAIM_EVERY).await;
                let _ = store::extend_claim(&self.database, &claimed, claim_end()).await;
            }
        };
        let out_of_time = async {
            self.lifecycle.stopping().await;
            tokio::time::sleep(STOP_GRACE).await;
        };
        let mut outcomes = Vec::with_capacity(claimed.len());
        let sent = tokio::select! {
            sent = self.send_all(&claimed, &mut outcomes) => sent,
            never = keep_claim => never,
            () = out_of_time => Ok(()),
        };
        outcomes.resize_with(claimed.len(), || Outcome::NotTried { until_ms: clock::now_ms() });
        // Giving up here would send these again.
        retry::until_ok("the database", || store::settle(&self.database, &claimed, &outcomes))
            .await;
        sent.map(|()| true)
    }

    /// Stops at the first sign that the next delivery would fare no better.
    async fn send_all(
        &self,
        claimed: &[Delivery],
        outcomes: &mut Vec<Outcome>,
    ) -> anyhow::Result<()> {
        let subjects = self.fetch_subjects(claimed).await?;
        for delivery in claimed.iter().take_while(|_| !self.lifecycle.is_stopping()) {
            let span = tracing::info_span!(
                "send",
                otel.name = format!("send {}", delivery.channel().name()),
                delivery = delivery.id
            );
            let span = trace::continue_from(span, [delivery.traceparent.as_str()]);
            match self.send(delivery, &subjects).instrument(span).await {
                Ok(outcome) => outcomes.push(outcome),
                Err(SendError::Refused(error)) => {
                    tracing::warn!(
                        delivery = delivery.id,
                        error,
                        "a delivery was refused for good"
                    );
                    self.attempts.add("refused", 1);
                    outcomes.push(Outcome::Failed(error));
                }
                Err(SendError::Later(error)) => {
                    self.attempts.add("deferred", 1);
                    outcomes.push(defer(delivery, clock::now_ms(), error));
                }
                Err(SendError::Unreachable(error)) => {
                    self.attempts.add("unreachable", 1);
                    let rest = claimed.iter().skip(outcomes.len());
                    outcomes.extend(rest.map(|next| defer(next, clock::now_ms(), error.clone())));
                    anyhow::bail!(error);
                }
            }
        }
        Ok(())
    }

    async fn send(&self, delivery: &Delivery, subjects: &Subjects) -> Result<Outcome, SendError> {
        let mut subject = None;
        if let Some(order_id) = delivery.order_id {
            let Some((sale, order)) =
                subjects.sales.get(&delivery.sale_id()).zip(subjects.orders.get(&order_id))
            else {
                return Ok(Outcome::Failed("the order no longer exists".into()));
            };
            let Delivery { status, version, refund_due, .. } = *delivery;
            let was_paid = matches!(
                delivery.status(),
                OrderStatus::Paid | OrderStatus::Fulfilled | OrderStatus::Refunded
            );
            let paid_at_ms = order.paid_at_ms.filter(|_| was_paid);
            let codes = if was_paid { order.codes.clone() } else { Vec::new() };
            subject = Some(Subject {
                sale,
                order: Order { status, version, refund_due, paid_at_ms, codes, ..order.clone() },
            });
        }
        if !self.carrier.send(delivery, subject).await? {
            return Ok(Outcome::Skipped);
        }
        self.attempts.add("sent", 1);
        Ok(Outcome::Sent)
    }

    async fn fetch_subjects(&self, claimed: &[Delivery]) -> anyhow::Result<Subjects> {
        let mut by_sale: HashMap<i64, Vec<i64>> = HashMap::new();
        for (sale_id, order_id) in claimed.iter().filter_map(|each| each.sale_id.zip(each.order_id))
        {
            by_sale.entry(sale_id).or_default().push(order_id);
        }
        let mut subjects = Subjects::default();
        for (sale_id, order_ids) in by_sale {
            subjects.sales.extend(self.upstream.sale(sale_id).await?.map(|sale| (sale_id, sale)));
            let orders = self.upstream.orders(sale_id, order_ids).await?;
            subjects.orders.extend(orders.into_iter().map(|order| (order.id, order)));
        }
        Ok(subjects)
    }
}

/// Waits about a quarter of the delivery's age: the waits grow exponentially, and once a server is
/// back everything arrives within a quarter of the time that it was away.
fn defer(delivery: &Delivery, now_ms: i64, error: String) -> Outcome {
    let age_ms = (now_ms - delivery.trying_since_ms).max(0);
    if age_ms >= clock::millis(GIVE_UP_AFTER) {
        return Outcome::Failed(error);
    }
    let wait_ms = rand::random_range(age_ms / 6..=age_ms / 4)
        .clamp(clock::millis(SHORTEST_WAIT), clock::millis(LONGEST_WAIT));
    Outcome::Deferred { until_ms: now_ms + wait_ms, error }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_grow_from_a_second_to_an_hour_and_end_after_three_days() {
        let delivery = Delivery::default();
        let wait_at = |age_ms| match defer(&delivery, age_ms, String::new()) {
            Outcome::Deferred { until_ms, .. } => Some(until_ms - age_ms),
            _ => None,
        };
        assert_eq!(wait_at(0), Some(1_000));
        assert!((10_000..=15_000).contains(&wait_at(60_000).unwrap()));
        assert_eq!(wait_at(259_199_999), Some(3_600_000));
        assert_eq!(wait_at(259_200_000), None);
    }
}
