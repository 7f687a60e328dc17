//! The order service: the catalog, accounts and orders behind gRPC, and each sale's log.
//! It alone writes their tables.

mod accounts;
mod catalog;
mod error;
pub mod events;
mod ledger;
mod orders;

use std::sync::Arc;

pub use ledger::KillHandler;
use seckill_platform::{
    database::Database,
    grpc::{MAX_MESSAGE_BYTES, Services},
    metrics::Metrics,
};
use seckill_proto::{
    accounts_server::AccountsServer, catalog_server::CatalogServer, ledger_server::LedgerServer,
    orders_server::OrdersServer,
};

use crate::{
    accounts::AccountsService, catalog::CatalogService, events::EventSink, ledger::Ledger,
    orders::OrdersService,
};

pub struct OrderService {
    ledger: Ledger,
}

impl OrderService {
    pub fn new(database: Database, events: Arc<dyn EventSink>, metrics: &Metrics) -> Self {
        Self { ledger: Ledger::new(database, events, metrics) }
    }

    pub fn services(&self) -> Services {
        let (ledger, database) = (&self.ledger, &self.ledger.database);
        Services::default()
            .with(AccountsServer::new(AccountsService::new(database.clone())))
            .with(CatalogServer::new(CatalogService { ledger: ledger.clone() }))
            .with(OrdersServer::new(OrdersService { database: database.clone() }))
            .with(LedgerServer::new(ledger.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES))
    }

    pub fn kill_handler(&self) -> KillHandler {
        KillHandler::new(self.ledger.clone())
    }
}
