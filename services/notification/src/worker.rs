//! Sends the deliveries that are due. Any number of workers can share the table.

use std::{collections::HashMap, sync::Arc, time::Duration};

use futures_util::future::join_all;
use seckill_domain::{Order, OrderId, Sale, SaleId};
use seckill_platform::{
    clock,
    database::Database,
    lifecycle::Lifecycle,
    metrics::Counters,
    retry::{self, Outage},
    trace,
};
use seckill_proto::{Channel, Named};
use tokio::sync::Notify;
use tracing::Instrument;

use crate::{
    delivery::{Delivery, Notice, Outcome},
    rules, store,
    transport::{SendError, Subject, Transport},
    upstream::Upstream,
};

/// Also the most connections to the receiving server.
const LANES: usize = 8;
const DELIVERIES_PER_CLAIM: i64 = 16;
/// How soon another worker takes over from one that died.
const CLAIM_LASTS: Duration = Duration::from_secs(10);
const EXTEND_CLAIM_EVERY: Duration = Duration::from_secs(3);
/// How long a stop waits for a delivery that is on its way.
const STOP_GRACE: Duration = Duration::from_secs(10);
const LOOK_EVERY: Duration = Duration::from_secs(1);

pub struct DeliveryWorker {
    pub database: Database,
    pub upstream: Upstream,
    pub transport: Box<dyn Transport>,
    pub wake: Arc<Notify>,
    pub lifecycle: Lifecycle,
    pub attempts: Counters,
}

/// What the claimed deliveries are about.
#[derive(Default)]
struct Subjects {
    sales: HashMap<SaleId, Sale>,
    orders: HashMap<OrderId, Order>,
}

impl DeliveryWorker {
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
        let mut outage = Outage::of(if self.transport.channel() == Channel::Mail {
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
        let claimed = store::claim(
            &self.database,
            self.transport.channel(),
            claim_end(),
            DELIVERIES_PER_CLAIM,
        )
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
                otel.name = format!("send {}", delivery.notice.channel.name()),
                delivery = delivery.id
            );
            let span = trace::continue_from(span, [delivery.notice.traceparent.as_str()]);
            match self.send(&delivery.notice, &subjects).instrument(span).await {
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

    async fn send(&self, notice: &Notice, subjects: &Subjects) -> Result<Outcome, SendError> {
        let mut subject = None;
        if let Some(then) = notice.topic.order() {
            let Some((sale, order)) =
                subjects.sales.get(&then.sale_id).zip(subjects.orders.get(&then.order_id))
            else {
                return Ok(Outcome::Failed("the order no longer exists".into()));
            };
            subject = Some(Subject { sale, order: rules::order_as_of(order.clone(), then) });
        }
        if !self.transport.send(notice, subject).await? {
            return Ok(Outcome::Skipped);
        }
        self.attempts.add("sent", 1);
        Ok(Outcome::Sent)
    }

    async fn fetch_subjects(&self, claimed: &[Delivery]) -> anyhow::Result<Subjects> {
        let mut by_sale: HashMap<SaleId, Vec<OrderId>> = HashMap::new();
        for order in claimed.iter().filter_map(|delivery| delivery.notice.topic.order()) {
            by_sale.entry(order.sale_id).or_default().push(order.order_id);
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

fn defer(delivery: &Delivery, now_ms: i64, error: String) -> Outcome {
    match rules::retry_wait_ms(now_ms - delivery.trying_since_ms, rand::random()) {
        Some(wait_ms) => Outcome::Deferred { until_ms: now_ms + wait_ms, error },
        None => Outcome::Failed(error),
    }
}
