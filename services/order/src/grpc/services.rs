//! Which connections each service may use.

use std::time::Duration;

use seckill_platform::{
    grpc::{MAX_MESSAGE_BYTES, Services},
    secret::Secret,
};
use seckill_proto::{
    accounts_server::AccountsServer, announcements_server::AnnouncementsServer,
    campaigns_server::CampaignsServer, catalog_server::CatalogServer, doors_server::DoorsServer,
    entries_server::EntriesServer, ledger_server::LedgerServer, lists_server::ListsServer,
    monitor_server::MonitorServer, operators_server::OperatorsServer, orders_server::OrdersServer,
    provider_tasks_server::ProviderTasksServer, removals_server::RemovalsServer,
    screening_server::ScreeningServer, shop_server::ShopServer, sign_ins_server::SignInsServer,
};
use tokio::sync::Semaphore;

use super::{
    accounts::AccountsService, announcements::AnnouncementsService, campaigns::CampaignsService,
    catalog::CatalogService, doors::DoorsService, entries::EntriesService, ledger::LedgerService,
    lists::ListsService, monitor::MonitorService, operators::OperatorsService,
    orders::OrdersService, provider_tasks::ProviderTasksService, screening::ScreeningService,
    shop::ShopService, sign_ins::SignInsService,
};
use crate::{
    app::{accounts::AccountDeps, find_orders::Replica},
    ledger::Ledger,
};

/// For each kind of query that a crowd can cause one by one. The other connections stay free for commits.
const SHARE_OF_CONNECTIONS: usize = 3;

/// Each reads a whole sale, and keeps a core busy meanwhile. The others wait.
const AUDITS_AT_ONCE: usize = 2;

pub fn services(
    ledger: &Ledger,
    secret: &Secret,
    lease_lasts: Duration,
    replica: Option<Replica>,
) -> Services {
    let database = &ledger.database;
    let share = || database.share(SHARE_OF_CONNECTIONS);
    let catalog = CatalogServer::new(CatalogService { ledger: ledger.clone() });
    let commits = LedgerServer::new(LedgerService {
        ledger: ledger.clone(),
        lease_lasts,
        audits: Semaphore::new(AUDITS_AT_ONCE),
    });
    let lists = ListsServer::new(ListsService { ledger: ledger.clone(), for_buyers: share() });
    Services::default()
        .with(AccountsServer::new(AccountsService { deps: AccountDeps::new(share(), secret) }))
        .with(catalog.max_decoding_message_size(MAX_MESSAGE_BYTES))
        .with(commits.max_decoding_message_size(MAX_MESSAGE_BYTES))
        .with(EntriesServer::new(EntriesService {
            ledger: ledger.clone(),
            for_buyers: share(),
            for_lists: database.share(1),
        }))
        .with(lists.max_decoding_message_size(MAX_MESSAGE_BYTES))
        .with(AnnouncementsServer::new(AnnouncementsService {
            ledger: ledger.clone(),
            for_reading: share(),
        }))
        .with(CampaignsServer::new(CampaignsService { database: share() }))
        .with(DoorsServer::new(DoorsService {
            ledger: ledger.clone(),
            for_buyers: share(),
            for_scans: share(),
        }))
        .with(MonitorServer::new(MonitorService { database: share() }))
        .with(OperatorsServer::new(OperatorsService { ledger: ledger.clone() }))
        .with(ProviderTasksServer::new(ProviderTasksService { database: share() }))
        .with(RemovalsServer::new(CatalogService { ledger: ledger.clone() }))
        .with(ScreeningServer::new(ScreeningService { database: share() }))
        .with(SignInsServer::new(SignInsService {
            deps: AccountDeps::new(database.share(2), secret),
            for_history: database.share(2),
        }))
        .with(ShopServer::new(ShopService { database: share(), for_scans: database.share(2) }))
        .with(OrdersServer::new(OrdersService {
            database: database.clone(),
            for_buyers: share(),
            for_scans: share(),
            for_names: database.share(1),
            replica,
        }))
}
