//! The order service: the catalog, accounts and orders behind gRPC, and each sale's log.
//! It alone writes their tables.

mod accounts;
mod catalog;
mod changes;
mod clean_up;
mod codes;
mod entries;
mod error;
pub mod events;
mod ledger;
mod lists;
mod monitor;
mod operators;
mod orders;
pub mod raffle;
mod require;

use std::{sync::Arc, time::Duration};

pub use catalog::restored::halt_all;
pub use ledger::KillHandler;
use seckill_platform::{
    database::Database,
    grpc::{MAX_MESSAGE_BYTES, Services},
    lifecycle::Lifecycle,
    metrics::{Counters, Metrics},
    secret::Secret,
};
use seckill_proto::{
    accounts_server::AccountsServer, catalog_server::CatalogServer, entries_server::EntriesServer,
    ledger_server::LedgerServer, lists_server::ListsServer, monitor_server::MonitorServer,
    operators_server::OperatorsServer, orders_server::OrdersServer,
};

use crate::{
    accounts::AccountsService, catalog::CatalogService, entries::EntriesService, events::EventSink,
    ledger::Ledger, lists::ListsService, monitor::MonitorService, operators::OperatorsService,
    orders::OrdersService,
};

/// For each kind of query that a crowd can cause one by one. The other connections stay free for commits.
const SHARE_OF_CONNECTIONS: usize = 3;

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
    replica: Option<Database>,
    replica_reads: Counters,
}

impl OrderService {
    pub fn start(
        database: Database,
        events: Arc<dyn EventSink>,
        Settings { secret, lease_lasts, replica }: Settings,
        lifecycle: &Lifecycle,
        metrics: &Metrics,
    ) -> Self {
        let ledger = Ledger::new(database, events, lease_lasts, metrics);
        lifecycle.spawn_worker("expiry", changes::keep_expiring(ledger.clone()));
        lifecycle.spawn_worker("raffles", raffle::keep_drawing(ledger.clone()));
        lifecycle.spawn_worker("clean-up", clean_up::keep_cleaning(ledger.database.clone()));
        let replica_reads = metrics.counters(
            "replica_reads",
            "Reads that were meant for the replica",
            "answered_by",
        );
        Self { ledger, secret, replica, replica_reads }
    }

    pub fn services(&self) -> Services {
        let (ledger, database) = (&self.ledger, &self.ledger.database);
        let share = || database.share(SHARE_OF_CONNECTIONS);
        let catalog = CatalogServer::new(CatalogService { ledger: ledger.clone() });
        let lists = ListsServer::new(ListsService { ledger: ledger.clone(), for_buyers: share() });
        Services::default()
            .with(AccountsServer::new(AccountsService::new(share(), &self.secret)))
            .with(catalog.max_decoding_message_size(MAX_MESSAGE_BYTES))
            .with(LedgerServer::new(ledger.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES))
            .with(EntriesServer::new(EntriesService {
                ledger: ledger.clone(),
                for_buyers: share(),
                for_lists: database.share(1),
            }))
            .with(lists.max_decoding_message_size(MAX_MESSAGE_BYTES))
            .with(MonitorServer::new(MonitorService { database: share() }))
            .with(OperatorsServer::new(OperatorsService { ledger: ledger.clone() }))
            .with(OrdersServer::new(OrdersService {
                database: database.clone(),
                for_buyers: share(),
                for_scans: share(),
                replica: self.replica.clone(),
                replica_reads: self.replica_reads.clone(),
            }))
    }

    pub fn kill_handler(&self) -> KillHandler {
        KillHandler::new(self.ledger.clone())
    }
}
