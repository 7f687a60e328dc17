//! The order service: the catalog, accounts and orders behind gRPC, and each sale's log.
//! It alone writes their tables.

mod accounts;
mod catalog;
mod error;
pub mod events;
mod ledger;
mod lifecycle;
mod operators;
mod orders;

use std::sync::Arc;

pub use ledger::KillHandler;
use seckill_platform::{
    database::Database,
    grpc::{MAX_MESSAGE_BYTES, Services},
    lifecycle::Lifecycle,
    metrics::Metrics,
    secret::Secret,
};
use seckill_proto::{
    accounts_server::AccountsServer, catalog_server::CatalogServer, ledger_server::LedgerServer,
    operators_server::OperatorsServer, orders_server::OrdersServer,
};

use crate::{
    accounts::AccountsService, catalog::CatalogService, events::EventSink, ledger::Ledger,
    operators::OperatorsService, orders::OrdersService,
};

pub struct OrderService {
    ledger: Ledger,
    secret: Secret,
}

impl OrderService {
    pub fn start(
        database: Database,
        events: Arc<dyn EventSink>,
        secret: &Secret,
        lifecycle: &Lifecycle,
        metrics: &Metrics,
    ) -> Self {
        let ledger = Ledger::new(database, events, metrics);
        lifecycle.spawn_worker("expiry", lifecycle::keep_expiring(ledger.clone()));
        Self { ledger, secret: secret.clone() }
    }

    pub fn services(&self) -> Services {
        let (ledger, database) = (&self.ledger, &self.ledger.database);
        let catalog = CatalogServer::new(CatalogService { ledger: ledger.clone() });
        Services::default()
            .with(AccountsServer::new(AccountsService::new(database.clone(), &self.secret)))
            .with(catalog.max_decoding_message_size(MAX_MESSAGE_BYTES))
            .with(LedgerServer::new(ledger.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES))
            .with(OperatorsServer::new(OperatorsService { ledger: ledger.clone() }))
            .with(OrdersServer::new(OrdersService { database: database.clone() }))
    }

    pub fn kill_handler(&self) -> KillHandler {
        KillHandler::new(self.ledger.clone())
    }
}
