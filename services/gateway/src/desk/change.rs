//! Changes to committed orders, batched like purchases: in a rush, payments follow in a rush too.

use std::sync::Arc;

use seckill_platform::{clock, grpc};
use seckill_proto::{
    ChangeOrdersRequest, ChangeResult, GateAnswer, Order, OrderChange, Refusal, Reservation,
    change::Kind, change_result, order_change::Actor,
};
use tonic::{Code, Status};

use super::Desk;
use crate::{
    Unavailable,
    gate::{Decision, Retired},
};

/// How often an order may change under a revival before the caller has to try again.
const REVIVAL_ATTEMPTS: usize = 3;

pub enum ChangeError {
    Refused(Status),
    Unavailable(Unavailable),
}

impl From<Unavailable> for ChangeError {
    fn from(error: Unavailable) -> Self {
        Self::Unavailable(error)
    }
}

impl From<Refusal> for ChangeError {
    fn from(Refusal { status, conflict, detail }: Refusal) -> Self {
        Self::Refused(if conflict.is_empty() {
            Status::new(Code::from(status), detail)
        } else {
            grpc::conflict(&conflict, detail)
        })
    }
}

impl Desk {
    /// An order that is still queued is waited for, briefly.
    pub async fn change(
        self: &Arc<Self>,
        order_id: i64,
        kind: Kind,
        actor: Actor,
    ) -> Result<Order, ChangeError> {
        let holder = if let Actor::Buyer(holder) = &actor { Some(holder.as_slice()) } else { None };
        // This also keeps requests for orders that are not theirs away from the sale's lock.
        if self.committed_order(order_id, holder).await?.is_none() {
            return Err(ChangeError::Refused(Status::not_found("there is no such order")));
        }
        let mut change =
            OrderChange { order_id, change: Some(kind.into()), actor: Some(actor), gate: None };
        for _ in 0..REVIVAL_ATTEMPTS {
            match self
                .changing
                .enqueue(change.clone(), self, Self::change_batch)
                .answer()
                .await?
                .kind
            {
                Some(change_result::Kind::Done(order)) => return Ok(order),
                Some(change_result::Kind::AskGate(order)) => {
                    change.gate = Some(self.reserve_again(order).await?)
                }
                Some(change_result::Kind::Refused(refusal)) => {
                    return Err(refusal.into());
                }
                None => break,
            }
        }
        Err(Unavailable::new("the order is being changed", "a revival did not settle").into())
    }

    /// A unit that the database shows as free may be promised to a buyer who has just had a 202, so
    /// a late payment competes for it at the gate like anybody else.
    async fn reserve_again(self: &Arc<Self>, order: Order) -> Result<GateAnswer, Unavailable> {
        // Nobody is left to compete with, and loading a large gate would take long.
        if self.is_long_over()
            && self.parts.gate.retire(&self.gate_id).await? != Retired::NotWhilePending
        {
            return Ok(GateAnswer { granted: true, order_version: order.version });
        }
        // An entry for this order that came after the reservation would clear it.
        self.catch_up_together().await?;
        let wish = [Reservation {
            order_id: order.id,
            holder: order.holder,
            buyer: None,
            variant_id: order.variant_id,
            quantity: order.quantity,
            amount: order.amount,
            created_at_ms: clock::now_ms(),
            revival: true,
        }];
        let decisions = self.at_open_gate(|| self.parts.gate.reserve(&self.gate_id, &wish)).await?;
        if decisions.contains(&Decision::Backlog) {
            return Err(Unavailable::busy("reservations waiting for their commit"));
        }
        Ok(GateAnswer {
            granted: decisions.contains(&Decision::Reserved),
            order_version: order.version,
        })
    }

    async fn change_batch(
        self: Arc<Self>,
        changes: Vec<OrderChange>,
    ) -> Result<Vec<ChangeResult>, Unavailable> {
        let request = ChangeOrdersRequest { sale_id: self.sale_id(), changes };
        let results =
            self.parts.upstream.ledger().change_orders(request).await?.into_inner().results;
        self.show_changes().await;
        Ok(results)
    }
}
