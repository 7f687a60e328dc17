//! A purchase's two batched hops: reserve at the gate, then submit to the order service.

use std::sync::Arc;

use seckill_proto::{KillMessage, Order, Reservation, Variant};

use super::Desk;
use crate::{
    Unavailable,
    batcher::Ticket,
    gate::{Decision, Holding},
    identity::SignedIn,
};

pub struct Wish<'a> {
    pub who: SignedIn,
    pub variant: &'a Variant,
    pub quantity: i64,
}

pub enum Purchase {
    New(Order),
    Existing(Order),
    SoldOut,
    TooFew,
}

pub(super) struct Reserved {
    wish: Reservation,
    decision: Decision,
    submission: Option<Ticket<()>>,
}

impl Desk {
    pub async fn purchase(
        self: &Arc<Self>,
        wish: Wish<'_>,
        now_ms: i64,
    ) -> Result<Purchase, Unavailable> {
        let wish = Reservation {
            order_id: self.parts.ids.next(now_ms)?,
            holder: wish.who.holder.to_vec(),
            buyer: Some(wish.who.buyer),
            variant_id: wish.variant.id,
            quantity: wish.quantity,
            amount: wish.variant.price.saturating_mul(wish.quantity),
            created_at_ms: now_ms,
            revival: false,
        };
        let wish = match self.attempt(wish).await? {
            Ok(purchase) => return Ok(purchase),
            Err(wish) => wish,
        };
        self.show_changes().await;
        let behind = |_| {
            Unavailable::new("the buyer's last order is just being changed", "the gate is behind")
        };
        self.attempt(wish).await?.map_err(behind)
    }

    /// Hands the wish back if the gate still has the buyer as the holder of an order that has died.
    async fn attempt(
        self: &Arc<Self>,
        wish: Reservation,
    ) -> Result<Result<Purchase, Reservation>, Unavailable> {
        let Reserved { wish, decision, submission } =
            self.reserving.enqueue(wish, self, Self::reserve_batch).answer().await?;

        // Units are never given back for a submission that failed, since it may have got through.
        // The sweeper finishes it, and a durable gate is ground enough to tell the buyer.
        if let Some(submission) = submission
            && let Err(error) = submission.answer().await
            && !self.parts.gate.is_durable()
        {
            return Err(error);
        }
        match decision {
            Decision::Reserved => Ok(Ok(Purchase::New(self.queued_order(wish)))),
            Decision::Holds(holding) => {
                Ok(self.held_order(holding).await?.map(Purchase::Existing).ok_or(wish))
            }
            Decision::SoldOut => Ok(Ok(Purchase::SoldOut)),
            Decision::TooFew => Ok(Ok(Purchase::TooFew)),
            Decision::Backlog => Err(Unavailable::busy("reservations waiting for their commit")),
        }
    }

    async fn reserve_batch(
        self: Arc<Self>,
        wishes: Vec<Reservation>,
    ) -> Result<Vec<Reserved>, Unavailable> {
        let gate = &self.parts.gate;
        self.parts.metrics.reserve_sizes.observe(wishes.len() as f64);
        let decisions = self.at_open_gate(|| gate.reserve(&self.gate_id, &wishes)).await?;

        // Submitted from here and not by the request, which ends if its client hangs up.
        let submit = |reservation: &Reservation| {
            self.submitting.enqueue(reservation.clone(), &self, Self::submit_batch)
        };
        let reserved = wishes.into_iter().zip(decisions).map(|(wish, decision)| {
            let submission = match &decision {
                Decision::Reserved => Some(submit(&wish)),
                Decision::Holds(Holding::Pending(earlier))
                    if !gate.is_durable() && !earlier.revival =>
                {
                    Some(submit(earlier))
                }
                _ => None,
            };
            Reserved { wish, decision, submission }
        });
        Ok(reserved.collect())
    }

    async fn submit_batch(
        self: Arc<Self>,
        reservations: Vec<Reservation>,
    ) -> Result<Vec<()>, Unavailable> {
        let count = reservations.len();
        let kills = KillMessage { sale_id: self.sale_id(), reservations };
        let submitted = self.parts.submitter.submit(kills).await;
        if submitted.is_err() {
            self.parts.metrics.unconfirmed.inc_by(count as u64);
        }
        self.wake_follower.notify_one();
        submitted.map(|()| vec![(); count])
    }
}
