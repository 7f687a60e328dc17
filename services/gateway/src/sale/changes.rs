//! Changes to committed orders, batched like purchases: in a rush, payments follow in a rush too.

use std::sync::Arc;

use seckill_domain::{
    Actor, Change, ChangeOutcome, GateAnswer, Order, OrderChange, OrderId, Refusal, Reservation,
    exchange, state_machine,
};
use seckill_platform::clock;

use super::{follower::Follower, lookups::Lookups};
use crate::backends::{
    Unavailable,
    batcher::Batcher,
    gate::{Decision, Retired},
    order_client::CallError,
};

/// How often an order may change under a revival or an exchange before the caller has to try again.
const REVIVAL_ATTEMPTS: usize = 3;

type Changed = Result<ChangeOutcome, CallError>;

pub struct Changes {
    follower: Arc<Follower>,
    lookups: Arc<Lookups>,
    batcher: Batcher<OrderChange, Changed>,
}

impl Changes {
    pub(super) fn new(follower: Arc<Follower>, lookups: Arc<Lookups>) -> Self {
        Self { follower, lookups, batcher: Batcher::new("change orders") }
    }

    /// An order that is still queued is waited for, briefly.
    pub async fn apply(
        &self,
        order_id: OrderId,
        change: Change,
        actor: Actor,
    ) -> Result<Order, CallError> {
        let change = OrderChange { order_id, change, actor, gate: None };
        // A checkout is trusted, and nearly always names an order that is committed.
        if matches!(change.actor, Actor::Service(_)) {
            match self.apply_to_committed(change.clone()).await {
                Err(CallError::Refused(Refusal::NotFound(_))) => {}
                result => return result,
            }
        }
        let owner = if let Actor::Buyer(key) = change.actor { Some(key) } else { None };
        // This also keeps requests for orders that are not theirs away from the sale's lock.
        let found = Box::pin(self.lookups.committed_order(order_id, owner)).await?;
        found.ok_or(Refusal::not_found("order"))?;
        self.apply_to_committed(change).await
    }

    /// For an order that has just been read. A change that would do nothing takes no transaction.
    pub async fn apply_if_new(
        &self,
        order: Order,
        change: Change,
        actor: Actor,
    ) -> Result<Order, CallError> {
        if !state_machine::would_change(&order, &change, clock::now_ms())? {
            return Ok(order);
        }
        self.apply_to_committed(OrderChange { order_id: order.id, change, actor, gate: None }).await
    }

    async fn apply_to_committed(&self, mut change: OrderChange) -> Result<Order, CallError> {
        for _ in 0..REVIVAL_ATTEMPTS {
            let pending = self.batcher.enqueue(change.clone(), &self.follower, change_batch);
            match pending.answer().await?? {
                ChangeOutcome::Done(order) => return Ok(order),
                ChangeOutcome::AskGate(order) => {
                    change.gate = Some(Box::pin(self.ask_gate(order, &mut change.change)).await?)
                }
            }
        }
        Err(Unavailable::new("the order is being changed", "the gate and the order did not settle")
            .into())
    }

    /// A unit that the database shows as free may be promised to a buyer who has just had a 202, so
    /// a late payment or an exchange competes for it at the gate like anybody else.
    async fn ask_gate(&self, order: Order, change: &mut Change) -> Result<GateAnswer, Unavailable> {
        let (context, order_version, now_ms) =
            (&*self.follower.reader.context, order.version, clock::now_ms());
        // Nobody is left to compete with, and loading a large gate would take long.
        if context.is_long_over()
            && context.deps.gate.retire(&context.gate_id()).await? != Retired::NotWhilePending
        {
            return Ok(GateAnswer { granted: true, order_version });
        }
        // A log entry for this order that came after the reservation would clear it.
        self.follower.catch_up().await?;
        let mut reservation = Reservation {
            order_id: order.id,
            buyer_key: order.buyer_key,
            variant_id: order.variant_id,
            quantity: order.quantity,
            amount: order.total.amount,
            created_at_ms: now_ms,
            revival: true,
            ..Reservation::default()
        };
        if let Change::Exchange(to) = change {
            context.reload().await?;
            (to.claim_id, to.claimed) = (Some(context.new_order_id(now_ms)?), order.quantity);
            reservation = exchange::claim(order.id, to, now_ms).unwrap_or(reservation);
        }
        let decisions = self.follower.reserve(&[reservation.into()]).await?;
        if decisions.contains(&Decision::Backlog) {
            return Err(Unavailable::busy("reservations waiting for their commit"));
        }
        Ok(GateAnswer { granted: decisions.contains(&Decision::Reserved), order_version })
    }
}

async fn change_batch(
    follower: Arc<Follower>,
    changes: Vec<OrderChange>,
) -> Result<Vec<Changed>, Unavailable> {
    let context = &follower.reader.context;
    let has_revival = changes.iter().any(|change| change.gate.is_some());
    let results = context.deps.order_client.change_orders(context.id(), changes).await?;
    // An order that keeps its units changes nothing at the gate, which can hear of it later.
    let has_ended = |result: &Changed| matches!(result, Ok(ChangeOutcome::Done(order)) if !order.status.is_live() || order.refunded_quantity() > 0);
    if has_revival || results.iter().any(has_ended) {
        follower.show_changes().await;
    }
    Ok(results)
}
