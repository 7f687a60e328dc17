//! A purchase's two batched hops: reserve at the gate, then submit to the order service. Its request
//! is woken once, by whichever hop has the answer.

use std::sync::Arc;

use seckill_proto::{Order, Reservation, Variant};

use super::Desk;
use crate::{
    Unavailable,
    batcher::{self, Reply},
    gate::{Decision, Holding},
    identity::SignedIn,
};

#[derive(Clone)]
pub struct Wish<'a> {
    pub who: SignedIn,
    pub variant: &'a Variant,
    pub quantity: i64,
}

impl Wish<'_> {
    pub(super) fn into_reservation(self, order_id: i64, now_ms: i64) -> Reservation {
        Reservation {
            order_id,
            holder: self.who.holder.to_vec(),
            buyer: Some(self.who.buyer),
            variant_id: self.variant.id,
            quantity: self.quantity,
            amount: self.variant.price.saturating_mul(self.quantity),
            created_at_ms: now_ms,
            revival: false,
        }
    }
}

pub enum Purchase {
    New(Box<Order>),
    Existing(Box<Order>),
    SoldOut,
    TooFew,
}

/// With [`Decision::Holds`], the wish comes back.
pub(super) type Outcome = (Decision, Option<Box<Reservation>>);

impl Desk {
    pub async fn purchase(
        self: &Arc<Self>,
        wish: Wish<'_>,
        now_ms: i64,
    ) -> Result<Purchase, Unavailable> {
        let wish = wish.into_reservation(self.parts.ids.next(now_ms)?, now_ms);
        // The answer names nobody, so the buyer need not be copied for it.
        let accepted = Reservation { holder: Vec::new(), buyer: None, ..wish };
        let mut ticket = self.reserving.enqueue_for(wish, self, Self::reserve_batch);
        let mut has_caught_up = false;
        loop {
            let (holding, wish) = match ticket.answer().await? {
                (Decision::Reserved, _) => {
                    return Ok(Purchase::New(self.queued_order(accepted).into()));
                }
                (Decision::SoldOut, _) => return Ok(Purchase::SoldOut),
                (Decision::TooFew, _) => return Ok(Purchase::TooFew),
                (Decision::Backlog, _) => {
                    return Err(Unavailable::busy("reservations waiting for their commit"));
                }
                (Decision::Holds(holding), wish) => (holding, wish),
            };
            if let Some(order) = Box::pin(self.held_order(holding)).await? {
                return Ok(Purchase::Existing(order.into()));
            }
            // The gate still has the buyer as the holder of an order that has died.
            let behind = || {
                Unavailable::new(
                    "the buyer's last order is just being changed",
                    "the gate is behind",
                )
            };
            let wish =
                wish.filter(|_| !std::mem::replace(&mut has_caught_up, true)).ok_or_else(behind)?;
            Box::pin(self.show_changes()).await;
            ticket = self.reserving.enqueue_for(*wish, self, Self::reserve_batch);
        }
    }

    async fn reserve_batch(
        self: Arc<Self>,
        wishes: Vec<Reservation>,
        replies: Vec<Reply<Outcome>>,
    ) {
        let (gate, size) = (&self.parts.gate, wishes.len());
        self.parts.metrics.reserve_sizes.observe(size as f64);
        let decisions = match self.at_open_gate(|| gate.reserve(&self.gate_id, &wishes)).await {
            Ok(decisions) => decisions,
            Err(error) => return batcher::answer_all(replies, Err(error)),
        };
        // Submitted from here and not by the request, which ends if its client hangs up.
        for ((wish, decision), reply) in wishes.into_iter().zip(decisions).zip(replies) {
            match &decision {
                Decision::Reserved => self.submit(wish, (decision, None), reply),
                Decision::Holds(Holding::Pending(earlier))
                    if !gate.is_durable() && !earlier.revival =>
                {
                    self.submit(Reservation::clone(earlier), (decision, Some(wish.into())), reply);
                }
                Decision::Holds(_) => _ = reply.send(Ok((decision, Some(wish.into())))),
                _ => _ = reply.send(Ok((decision, None))),
            }
        }
        let pause = self.parts.pause_after_reserving();
        if size < batcher::MAX_BATCH && !pause.is_zero() {
            tokio::time::sleep(pause).await;
        }
    }
}
