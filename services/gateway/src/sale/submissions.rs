//! A purchase's second hop, from the gate to the order service. All sales of one gateway share it.

use std::{collections::BTreeMap, sync::Arc};

use seckill_domain::SaleId;
use seckill_platform::metrics::{Counter, Metrics};
use seckill_proto::{KillBatch, KillMessage, Reservation};
use tokio::sync::Notify;

use crate::backends::{
    batcher::{self, Batcher, Reply},
    gate::Decision,
    submit::Submitter,
};

/// The gate's decision. With [`Decision::Holds`], the reservation comes back for another try.
pub type Outcome = (Decision, Option<Box<Reservation>>);

pub struct Submission {
    pub sale_id: SaleId,
    pub reservation: Reservation,
    /// What the buyer is told once the reservation is submitted.
    pub outcome: Outcome,
    pub wake_follower: Arc<Notify>,
}

pub struct Submissions {
    batcher: Batcher<Submission, Outcome>,
    submitter: Arc<dyn Submitter>,
    /// Then a reservation is accepted even if it cannot be submitted: it is swept.
    gate_is_durable: bool,
    unconfirmed: Counter,
}

impl Submissions {
    pub fn new(submitter: Arc<dyn Submitter>, gate_is_durable: bool, metrics: &Metrics) -> Self {
        let batcher = if gate_is_durable {
            Batcher::with_fallback("submit", |submission: Submission, _| Ok(submission.outcome))
        } else {
            Batcher::new("submit")
        };
        let unconfirmed =
            metrics.counter("unconfirmed_reservations", "Submitted without a confirm");
        Self { batcher, submitter, gate_is_durable, unconfirmed }
    }

    pub fn submit(self: &Arc<Self>, submission: Submission, reply: Reply<Outcome>) {
        self.batcher.forward(submission, reply, self, Self::submit_batch);
    }

    /// Units are never given back for a submission that failed, since it may have got through.
    async fn submit_batch(self: Arc<Self>, batch: Vec<Submission>, replies: Vec<Reply<Outcome>>) {
        let (mut by_sale, mut outcomes) = (BTreeMap::new(), Vec::with_capacity(batch.len()));
        for Submission { sale_id, reservation, outcome, wake_follower } in batch {
            by_sale
                .entry(sale_id.0)
                .or_insert_with(|| (wake_follower, Vec::new()))
                .1
                .push(reservation);
            outcomes.push(outcome);
        }
        let (followers, sales): (Vec<_>, _) = by_sale
            .into_iter()
            .map(|(sale_id, (wake, reservations))| (wake, KillMessage { sale_id, reservations }))
            .unzip();
        let mut submitted = self.submitter.submit(KillBatch { sales }).await;
        if submitted.is_err() {
            self.unconfirmed.inc_by(outcomes.len() as u64);
            submitted = if self.gate_is_durable { Ok(()) } else { submitted };
        }
        followers.iter().for_each(|wake| wake.notify_one());
        batcher::answer_all(replies, submitted.map(|()| outcomes));
    }
}
