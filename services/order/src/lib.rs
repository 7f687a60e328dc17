//! The order service: the catalog, accounts and orders behind gRPC, and each sale's log.
//! It alone writes their tables.
//!
//! A layer may import only those to its right: `grpc, consumer, jobs → app → ledger → store`.
//! The rules themselves are in `seckill_domain`.

mod app;
mod consumer;
mod error;
pub mod events;
mod grpc;
mod jobs;
mod ledger;
pub mod raffle;
mod store;

use std::{sync::Arc, time::Duration};

pub use app::halt_sales::halt_all;
pub use consumer::KillHandler;
use seckill_platform::{
    database::Database, grpc::Services, lifecycle::Lifecycle, metrics::Metrics, secret::Secret,
};

use crate::{app::find_orders::Replica, events::EventSink, ledger::Ledger};

pub const DEFAULT_LEASE_SECS: u32 = 3600;

pub struct Settings {
    pub secret: Secret,
    /// Also how long a gateway can sell without the order service.
    pub lease_lasts: Duration,
    /// For operators' lists and exports.
    pub replica: Option<Database>,
}

impl Settings {
    pub fn new(secret: Secret) -> Self {
        Self { secret, lease_lasts: Duration::from_secs(DEFAULT_LEASE_SECS.into()), replica: None }
    }
}

pub struct OrderService {
    ledger: Ledger,
    secret: Secret,
    lease_lasts: Duration,
    replica: Option<Replica>,
}

impl OrderService {
    pub fn start(
        database: Database,
        events: Arc<dyn EventSink>,
        settings: Settings,
        lifecycle: &Lifecycle,
        metrics: &Metrics,
    ) -> Self {
        Self::start_with(
            database,
            events,
            settings,
            raffle::drand::DEFAULT_URL.into(),
            lifecycle,
            metrics,
        )
    }

    /// `drand_url` is called only for a raffle that is drawn from drand.
    pub fn start_with(
        database: Database,
        events: Arc<dyn EventSink>,
        Settings { secret, lease_lasts, replica }: Settings,
        drand_url: String,
        lifecycle: &Lifecycle,
        metrics: &Metrics,
    ) -> Self {
        let ledger = Ledger::new(database, events, metrics);
        jobs::start(&ledger, drand_url, lifecycle);
        let reads = metrics.counters(
            "replica_reads",
            "Reads that were meant for the replica",
            "answered_by",
        );
        let replica = replica.map(|database| Replica { database, reads });
        Self { ledger, secret, lease_lasts, replica }
    }

    pub fn services(&self) -> Services {
        grpc::services(&self.ledger, &self.secret, self.lease_lasts, self.replica.clone())
    }

    pub fn kill_handler(&self) -> KillHandler {
        KillHandler::new(self.ledger.clone())
    }
}
