//! The shop and the mail server that a run plays, to count what reaches them.

use std::{
    collections::HashSet,
    hash::{BuildHasher, RandomState},
    io,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use seckill_api::RehearsalView;
use seckill_platform::net;
use tokio::task::JoinSet;

use crate::{
    baselines::{take_mails, take_webhooks},
    plan::StandIn,
    tally::{SharedTally, Stream, Tally},
};

/// One for the order, and one for its payment.
pub const MESSAGES_PER_LIFE: u64 = 2;
const PATIENCE: Duration = Duration::from_secs(30);
const LOOK_EVERY: Duration = Duration::from_millis(50);

/// They stop when this is dropped.
pub struct Receivers {
    pub rehearsal: RehearsalView,
    _servers: JoinSet<io::Result<()>>,
}

/// Counts a message once, however often it comes.
fn counter(
    tally: &SharedTally,
    stream: fn(&mut Tally) -> &mut Stream,
) -> impl Fn(&[u8]) + Clone + use<> {
    let (tally, hasher, seen) =
        (tally.clone(), RandomState::new(), Arc::<Mutex<HashSet<u64>>>::default());
    move |id| {
        if seen.lock().insert(hasher.hash_one(id)) {
            stream(&mut tally.lock()).add(Instant::now());
        }
    }
}

impl Receivers {
    pub async fn start(
        shop: &StandIn,
        mail_server: Option<&StandIn>,
        tally: &SharedTally,
    ) -> anyhow::Result<Self> {
        let (mut servers, mut rehearsal) = (JoinSet::new(), RehearsalView::default());
        let listener = net::listen(&shop.address, "--webhook-addr").await?;
        rehearsal.webhook_receiver = Some(listener.local_addr()?.to_string());
        servers.spawn(take_webhooks(
            listener,
            shop.delay,
            counter(tally, |tally| &mut tally.webhooks),
        ));
        if let Some(StandIn { address, delay }) = mail_server {
            let listener = net::listen(address, "--smtp-addr").await?;
            rehearsal.mail_receiver = Some(listener.local_addr()?.to_string());
            servers.spawn(take_mails(listener, *delay, counter(tally, |tally| &mut tally.mails)));
        }
        Ok(Self { rehearsal, _servers: servers })
    }
}

/// Until every accepted purchase has had its messages, or nothing comes any more.
pub async fn await_messages(tally: &SharedTally, with_mail: bool) {
    let (mut seen, mut moved_at) = (0, Instant::now());
    while moved_at.elapsed() < PATIENCE {
        let (expected, webhooks, mails) = {
            let tally = tally.lock();
            (MESSAGES_PER_LIFE * tally.accepted.count, tally.webhooks.count, tally.mails.count)
        };
        if webhooks >= expected && (!with_mail || mails >= expected) {
            return;
        }
        if std::mem::replace(&mut seen, webhooks + mails) != seen {
            moved_at = Instant::now();
        }
        tokio::time::sleep(LOOK_EVERY).await;
    }
}
