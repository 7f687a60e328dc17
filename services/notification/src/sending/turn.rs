//! A lane's turn: claim its oldest deliveries, start as many as a short time allows, and note how
//! they went.

use std::{
    collections::{HashMap, HashSet},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use parking_lot::Mutex;
use seckill_domain::{Event, Sale};
use seckill_platform::{
    clock::{self, millis},
    database::Database,
    lifecycle::Lifecycle,
    metrics::Counters,
    retry, trace,
};
use seckill_proto::Named;
use tokio::{
    sync::{Notify, mpsc},
    task::JoinSet,
    time::{Instant, sleep, sleep_until, timeout_at},
};
use tracing::{Instrument, Span};

use super::{
    receivers::{Receiver, Receivers},
    subjects,
    subjects::Subjects,
    throttle::Permit,
};
use crate::{
    delivery::{Delivery, Outcome},
    rules,
    rush::{self, Rush},
    send_slots::SendSlots,
    store::{Lane, Queue, queue},
    transport::{About, SendError, Subject},
    upstream::Upstream,
};

/// Also how old the facts in a mail can be.
const TURN_LASTS: Duration = Duration::from_secs(2);
const ORDERS_PER_FETCH: usize = 256;
/// How soon another worker takes over from one that died.
const CLAIM_LASTS: Duration = Duration::from_secs(10);
const EXTEND_CLAIM_EVERY: Duration = Duration::from_secs(3);
/// How long a stop waits for a delivery that is on its way.
const STOP_GRACE: Duration = Duration::from_secs(10);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

/// What all turns of one queue share.
pub struct Sending {
    pub queue: Queue,
    pub database: Database,
    pub upstream: Upstream,
    pub receivers: Arc<Receivers>,
    pub rush: Arc<Rush>,
    pub slots_in_a_rush: SendSlots,
    pub wake: Arc<Notify>,
    pub lifecycle: Lifecycle,
    /// `None` for rehearsals, which must raise no alarm.
    pub attempts: Option<Counters>,
    /// A turn that has failed to store its outcomes holds a copy. Its claim may have lapsed, so a new
    /// turn could send the same deliveries again.
    pub unstored: Arc<()>,
}

/// A lane's place among those that are starting sends. It is given up before they have ended, so
/// that one slow answer does not hold up the lane.
pub struct Place {
    lane: Lane,
    free: mpsc::UnboundedSender<Lane>,
}

impl Place {
    pub fn new(lane: Lane, free: mpsc::UnboundedSender<Lane>) -> Self {
        Self { lane, free }
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let _ = self.free.send(self.lane);
    }
}

struct Turn {
    sending: Arc<Sending>,
    /// Its batches.
    first_ids: Vec<i64>,
    is_claimed: AtomicBool,
    /// A copy of [`Sending::unstored`], while the last try to store has failed.
    unstored: Mutex<Option<Arc<()>>>,

    in_flight: Mutex<HashSet<i64>>,
    has_started_all: AtomicBool,
    /// By delivery id, until they are stored.
    outcomes: Mutex<HashMap<i64, Outcome>>,
    /// Why the receiver could not be reached, if that has happened in this turn.
    unreachable: Mutex<Option<String>>,
}

fn claim_end_ms() -> i64 {
    clock::now_ms() + millis(CLAIM_LASTS)
}

pub async fn take(sending: Arc<Sending>, place: Place) -> anyhow::Result<()> {
    let Sending { database, lifecycle, .. } = &*sending;
    if Arc::strong_count(&sending.unstored) > 1 {
        return pause(place, anyhow::anyhow!("earlier outcomes are not stored yet")).await;
    }
    let queue::Claim { first_ids, due } =
        match queue::claim(database, sending.queue, place.lane, claim_end_ms()).await {
            Ok(claim) if claim.first_ids.is_empty() => return Ok(()),
            Ok(claim) => claim,
            Err(error) => return pause(place, error.into()).await,
        };

    let turn = Arc::new(Turn {
        sending: sending.clone(),
        first_ids,
        is_claimed: AtomicBool::new(true),
        unstored: Mutex::default(),
        in_flight: Mutex::default(),
        has_started_all: AtomicBool::new(false),
        outcomes: Mutex::default(),
        unreachable: Mutex::default(),
    });
    let mut sends = Box::pin(turn.clone().send_all(due, place));
    let mut out_of_time = Box::pin(async {
        lifecycle.stopping().await;
        sleep(STOP_GRACE).await;
    });
    let sent = loop {
        tokio::select! {
            sent = &mut sends => break sent,
            () = &mut out_of_time => break Ok(()),
            () = sleep(EXTEND_CLAIM_EVERY) => drop(turn.store().await),
        }
    };
    drop(sends);
    turn.has_started_all.store(true, Relaxed);
    turn.in_flight.lock().clear();
    // Giving up here would send these again.
    retry::until_ok("the database", || turn.store()).await;
    sent
}

/// Keeps the lane, which would otherwise be tried again at once.
async fn pause(_place: Place, error: anyhow::Error) -> anyhow::Result<()> {
    sleep(PAUSE_AFTER_FAILURE).await;
    Err(error)
}

impl Turn {
    /// Once no more sends will start, it ends the claim, so that a receiver that hangs on one delivery
    /// does not hold up the rest of its batch.
    async fn store(&self) -> anyhow::Result<()> {
        let (until_ms, keeps_claim) = (claim_end_ms(), !self.has_started_all.load(Relaxed));
        let mut outcomes: HashMap<_, _> =
            self.in_flight.lock().iter().map(|id| (*id, Outcome::OnItsWay { until_ms })).collect();
        let ended = self.outcomes.lock().clone();
        outcomes.extend(ended.clone());
        let claim = self.is_claimed.load(Relaxed).then_some(if keeps_claim { until_ms } else { 0 });
        let stored = queue::settle(&self.sending.database, &self.first_ids, &outcomes, claim).await;
        *self.unstored.lock() = stored.is_err().then(|| self.sending.unstored.clone());
        stored?;
        self.is_claimed.store(keeps_claim, Relaxed);
        self.outcomes.lock().retain(|id, _| !ended.contains_key(id));
        Ok(())
    }

    async fn send_all(self: Arc<Self>, due: Vec<Delivery>, place: Place) -> anyhow::Result<()> {
        let (mut due, mut sends) = (due.into_iter(), JoinSet::new());
        let started = self.start_sends(place.lane, &mut due, &mut sends).await;
        self.has_started_all.store(true, Relaxed);
        let (receiver, result) = match started {
            Ok(receiver) => {
                drop(place);
                (receiver, Ok(()))
            }
            Err(error) => (None, pause(place, error).await),
        };
        while sends.join_next().await.is_some() {}
        // The rest would fare no better. This way they show the cause, and are given up in time.
        let unreachable = self.unreachable.lock().take();
        if let Some(error) =
            unreachable.filter(|_| receiver.is_some_and(|to| to.throttle.is_down()))
        {
            self.outcomes.lock().extend(due.map(|each| (each.id, defer(&each, error.clone()))));
        }
        result
    }

    /// Leaves in `due` those for which there was no time.
    async fn start_sends(
        self: &Arc<Self>,
        lane: Lane,
        due: &mut std::vec::IntoIter<Delivery>,
        sends: &mut JoinSet<()>,
    ) -> anyhow::Result<Option<Arc<Receiver>>> {
        let Sending { upstream, receivers, lifecycle, .. } = &*self.sending;
        let mut sale = None;
        if let Some(sale_id) = lane.sale_id {
            sale = upstream.sale(sale_id).await?.map(Arc::new);
        }
        let Some(receiver) = receivers.of(sale.as_deref())? else {
            self.outcomes.lock().extend(due.map(|each| (each.id, Outcome::Skipped)));
            return Ok(None);
        };
        let (mut subjects, mut fetched, mut deadline) = (Subjects::default(), 0, None);
        while let Some(next) = due.as_slice().first() {
            let leave = || lifecycle.unless_stopping(self.leave_to_send(&receiver, next));
            // The first may wait for as long as it takes, so that every turn sends something.
            let permit = match deadline {
                None => leave().await,
                Some(deadline) if Instant::now() < deadline => {
                    timeout_at(deadline, leave()).await.ok().flatten()
                }
                Some(_) => None,
            };
            let Some(permit) = permit else { break };
            deadline.get_or_insert_with(|| Instant::now() + TURN_LASTS);
            if fetched == 0 {
                let next_ones = due.as_slice().iter().take(ORDERS_PER_FETCH);
                fetched = next_ones.len();
                let wanted = next_ones.filter_map(|each| each.notice.topic.order()).collect();
                subjects = subjects::fetch(upstream, lane, sale.is_some(), wanted).await?;
            }
            fetched -= 1;
            let Some(delivery) = due.next() else { break };
            let about = subjects.of(&delivery.notice);
            let span = span_of(&delivery);
            self.in_flight.lock().insert(delivery.id);
            let send =
                self.clone().send(receiver.clone(), permit, delivery, sale.clone().zip(about));
            sends.spawn(send.instrument(span));
        }
        Ok(Some(receiver))
    }

    async fn leave_to_send(&self, receiver: &Receiver, delivery: &Delivery) -> Permit {
        let (Sending { rush, slots_in_a_rush, .. }, now_ms) = (&*self.sending, clock::now_ms());
        let may_wait = delivery.notice.topic.order().is_some()
            && now_ms - delivery.trying_since_ms < millis(rush::YIELD_FOR);
        if may_wait && rush.is_on(now_ms) {
            sleep_until(slots_in_a_rush.take(Instant::now())).await;
        }
        receiver.throttle.permit().await
    }

    async fn send(
        self: Arc<Self>,
        receiver: Arc<Receiver>,
        permit: Permit,
        delivery: Delivery,
        about: Option<(Arc<Sale>, About)>,
    ) {
        let (sale, about) = about.unzip();
        let subject = sale.as_deref().zip(about).map(|(sale, about)| Subject { sale, about });
        let outcome = if subject.is_none() && delivery.notice.event == Event::Announcement {
            Outcome::Skipped
        } else if subject.is_none() && delivery.notice.topic.order().is_some() {
            Outcome::Failed("the order no longer exists".into())
        } else {
            match receiver.transport.send(&delivery.notice, subject).await {
                Ok(false) => Outcome::Skipped,
                result => {
                    receiver.throttle.finish(permit, result.as_ref().err());
                    self.judge(&delivery, result.err())
                }
            }
        };
        self.outcomes.lock().insert(delivery.id, outcome);
        self.in_flight.lock().remove(&delivery.id);
    }

    fn judge(&self, delivery: &Delivery, error: Option<SendError>) -> Outcome {
        let (result, outcome) = match error {
            None => ("sent", Outcome::Sent),
            Some(SendError::Refused(error)) => {
                tracing::warn!(delivery = delivery.id, error, "a delivery was refused for good");
                ("refused", Outcome::Failed(error))
            }
            Some(SendError::Later(error)) => ("deferred", defer(delivery, error)),
            Some(SendError::Unreachable(error)) => {
                *self.unreachable.lock() = Some(error.clone());
                ("unreachable", defer(delivery, error))
            }
        };
        self.sending.attempts.iter().for_each(|attempts| attempts.add(result, 1));
        outcome
    }
}

fn span_of(Delivery { id, notice, .. }: &Delivery) -> Span {
    let span = tracing::info_span!(
        "send",
        otel.name = format!("send {}", notice.channel.name()),
        delivery = id
    );
    trace::continue_from(span, [notice.traceparent.as_str()])
}

fn defer(delivery: &Delivery, error: String) -> Outcome {
    let now_ms = clock::now_ms();
    match rules::retry_wait_ms(now_ms - delivery.trying_since_ms, rand::random()) {
        Some(wait_ms) => Outcome::Deferred { until_ms: now_ms + wait_ms, error },
        None => Outcome::Failed(error),
    }
}
