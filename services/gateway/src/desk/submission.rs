//! A purchase's second hop, which the sales of one gateway share.

use std::{collections::BTreeMap, sync::Arc};

use seckill_proto::{KillBatch, KillMessage, Reservation};

use super::{Desk, Parts, purchase::Outcome};
use crate::batcher::{self, Batcher, Reply};

/// What the buyer is told once the reservation is submitted.
type Submission = (Arc<Desk>, Reservation, Outcome);

pub struct Submissions(Batcher<Submission, Outcome>);

impl Submissions {
    /// With a durable gate a reservation is accepted even if it cannot be submitted: it is swept.
    pub fn new(gate_is_durable: bool) -> Self {
        Self(if gate_is_durable {
            Batcher::with_fallback("submit", |(.., outcome), _| Ok(outcome))
        } else {
            Batcher::new("submit")
        })
    }
}

impl Desk {
    pub(super) fn submit(
        self: &Arc<Self>,
        reservation: Reservation,
        outcome: Outcome,
        reply: Reply<Outcome>,
    ) {
        self.parts.submissions.0.forward(
            (self.clone(), reservation, outcome),
            reply,
            &self.parts,
            submit_batch,
        );
    }
}

/// Units are never given back for a submission that failed, since it may have got through.
async fn submit_batch(parts: Arc<Parts>, batch: Vec<Submission>, replies: Vec<Reply<Outcome>>) {
    let (mut by_sale, mut outcomes) = (BTreeMap::new(), Vec::with_capacity(batch.len()));
    for (desk, reservation, outcome) in batch {
        by_sale.entry(desk.sale_id()).or_insert_with(|| (desk, Vec::new())).1.push(reservation);
        outcomes.push(outcome);
    }
    let (desks, sales): (Vec<_>, _) = by_sale
        .into_iter()
        .map(|(sale_id, (desk, reservations))| (desk, KillMessage { sale_id, reservations }))
        .unzip();
    let mut submitted = parts.submitter.submit(KillBatch { sales }).await;
    if submitted.is_err() {
        parts.metrics.unconfirmed.inc_by(outcomes.len() as u64);
        submitted = if parts.gate.is_durable() { Ok(()) } else { submitted };
    }
    desks.iter().for_each(|desk| desk.wake_follower.notify_one());
    batcher::answer_all(replies, submitted.map(|()| outcomes));
}
