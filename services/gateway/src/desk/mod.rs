//! One sale at one gateway: what is on offer, the batches in flight, and the upkeep of its gate.

mod audit;
mod change;
mod entries;
mod follow;
mod lookup;
mod offer;
mod purchase;
mod repair;
mod retire;
mod room;
mod standing;
mod submission;
mod sweep;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicI64, AtomicU32, Ordering},
    },
    time::Duration,
};

use arc_swap::ArcSwap;
pub use audit::Audit;
pub use change::ChangeError;
pub use offer::{Offer, Rendered, SaleState};
pub use purchase::{Purchase, Wish};
use seckill_platform::metrics::{Counter, Counters, Gauge, Histogram, Metrics};
use seckill_proto::{
    Buyer, ChangeResult, Entry, EntryChange, EntryResult, Order, OrderChange, Reservation, Sale,
    Standing,
};
pub use submission::Submissions;
use tokio::{
    sync::{Mutex, Notify, watch},
    time::Instant,
};

use self::{lookup::Found, purchase::Outcome};
use crate::{
    batcher::Batcher,
    gate::{Gate, GateId, Holder, Holding, Position},
    ids::OrderIds,
    room::{Place, Room, ShuffleKey, Visit},
    submit::Submitter,
    traffic::Tally,
    upstream::Upstream,
};

/// What all desks share.
pub struct Parts {
    pub gate: Arc<dyn Gate>,
    pub room: Arc<dyn Room>,
    pub lots: ShuffleKey,
    pub submitter: Arc<dyn Submitter>,
    pub submissions: Submissions,
    /// How many sales have reservations pending.
    pub busy_sales: AtomicU32,
    pub upstream: Upstream,
    pub ids: Arc<OrderIds>,
    /// Tells this gateway from the others when they take turns.
    pub follower: u64,
    pub metrics: DeskMetrics,
}

impl Parts {
    /// A visit to the log costs the same however little it brings, so with many busy sales each is
    /// visited less often, up to ten times.
    fn paced(&self, pause: Duration) -> Duration {
        pause * self.busy_sales.load(Ordering::Relaxed).div_ceil(5).clamp(1, 10)
    }

    /// A call to the gate costs as much as several purchases. When a crowd is spread over many sales,
    /// few arrive for one sale during a call, so a pause after it lets the next gather more.
    fn pause_after_reserving(&self) -> Duration {
        Duration::from_millis((self.busy_sales.load(Ordering::Relaxed) / 5).min(20).into())
    }
}

pub struct DeskMetrics {
    reserve_sizes: Histogram,
    unconfirmed: Counter,
    swept: Counter,
    pages: Counters,
    rebuilds: Counters,
    halts: Counter,
    pub backlog: Gauge,
}

impl DeskMetrics {
    pub fn new(metrics: &Metrics) -> Self {
        Self {
            reserve_sizes: metrics.sizes("reserve_batch_size", "Purchases in one call to the gate"),
            unconfirmed: metrics.counter("unconfirmed_reservations", "Submitted without a confirm"),
            swept: metrics.counter("swept_reservations", "Committed by the sweeper"),
            pages: metrics.counters("log_pages", "Pages of a log brought to a gate", "result"),
            rebuilds: metrics.counters("gate_rebuilds", "Replays of a sale's log", "cause"),
            halts: metrics.counter("sale_halts", "Sales paused because the database lost changes"),
            backlog: metrics.gauge("backlog", "Accepted purchases that wait for their commit"),
        }
    }
}

pub struct Desk {
    pub tally: Tally,
    parts: Arc<Parts>,
    gate_id: GateId,
    created: Instant,
    offer: ArcSwap<Offer>,

    reserving: Batcher<Reservation, Outcome>,
    changing: Batcher<OrderChange, ChangeResult>,
    catching_up: Batcher<(), ()>,
    finding_orders: Batcher<i64, Found>,
    finding_holders: Batcher<Holder, Option<Holding>>,
    visiting: Batcher<Visit, Place>,
    finding_standings: Batcher<Buyer, Standing>,
    changing_entries: Batcher<EntryChange, EntryResult>,
    finding_entries: Batcher<Holder, Option<Entry>>,

    /// As the catalog last heard it.
    log_head: AtomicI64,
    /// As this gateway last saw it. Long polls wait for it to move.
    position: watch::Sender<Position>,
    /// Held while following the log, so that one gateway never races itself.
    following: Mutex<()>,
    no_turn_until: parking_lot::Mutex<Instant>,
    wake_follower: Notify,
    wake_sweeper: Notify,
    progress: parking_lot::Mutex<sweep::Progress>,
    backlog: AtomicI64,
    halted: AtomicBool,
    /// Whether the gate has been compared with the log, and not just with its length.
    has_read_log: AtomicBool,
    /// How the counters differed from the stock rows at the last background audit.
    off_by: parking_lot::Mutex<Vec<i64>>,
    retirement: parking_lot::Mutex<retire::Retirement>,
}

impl Desk {
    pub fn new(sale: Sale, parts: Arc<Parts>) -> Self {
        let variant_ids = sale.variants.iter().map(|variant| variant.id).collect();
        Self {
            tally: Tally::default(),
            parts,
            gate_id: GateId { sale_id: sale.id, variant_ids },
            created: Instant::now(),
            log_head: AtomicI64::new(sale.log_head),
            offer: ArcSwap::from_pointee(Offer::new(Arc::new(sale), None)),
            reserving: Batcher::new("reserve"),
            changing: Batcher::new("change orders"),
            catching_up: Batcher::new("catch up"),
            finding_orders: Batcher::new("find orders"),
            finding_holders: Batcher::new("find holders"),
            visiting: Batcher::new("visit the room"),
            finding_standings: Batcher::new("find standings"),
            changing_entries: Batcher::new("change entries"),
            finding_entries: Batcher::new("find entries"),
            position: watch::Sender::default(),
            following: Mutex::default(),
            no_turn_until: Instant::now().into(),
            wake_follower: Notify::new(),
            wake_sweeper: Notify::new(),
            progress: Default::default(),
            backlog: AtomicI64::new(0),
            halted: AtomicBool::new(false),
            has_read_log: AtomicBool::new(false),
            off_by: Default::default(),
            retirement: Default::default(),
        }
    }

    pub fn sale_id(&self) -> i64 {
        self.gate_id.sale_id
    }

    pub fn age(&self) -> Duration {
        self.created.elapsed()
    }

    /// Pending reservations, as this gateway last saw them.
    pub fn backlog(&self) -> i64 {
        self.backlog.load(Ordering::Relaxed)
    }

    pub fn offer(&self) -> Arc<Offer> {
        self.offer.load_full()
    }

    /// Answers from the order service can overtake each other; the newest version stays.
    pub fn update(&self, sale: Sale) {
        let sale = Arc::new(sale);
        self.offer.rcu(|offer| {
            if offer.sale.version >= sale.version {
                return offer.clone();
            }
            Arc::new(Offer::new(sale.clone(), offer.counters.clone()))
        });
    }

    fn set_counters(&self, counters: Option<Vec<i64>>) {
        if self.offer.load().counters != counters {
            self.offer.rcu(|offer| Offer::new(offer.sale.clone(), counters.clone()));
        }
    }

    /// Follows the log and sweeps, for as long as the desk is in the catalog.
    pub async fn tend(self: Arc<Self>) {
        tokio::join!(self.keep_following(), self.keep_sweeping());
    }

    fn queued_order(&self, reservation: Reservation) -> Order {
        let offer = self.offer.load();
        Order {
            sku: offer.variant(reservation.variant_id).and_then(|variant| variant.sku.clone()),
            currency: offer.terms.currency.clone(),
            ..reservation.into_queued_order(self.sale_id())
        }
    }
}
