//! The generated clients, each with its deadline and its largest answer.

use std::time::Duration;

use seckill_platform::grpc::{MAX_MESSAGE_BYTES, RpcChannel};
use seckill_proto::{
    accounts_client::AccountsClient, announcements_client::AnnouncementsClient,
    campaigns_client::CampaignsClient, catalog_client::CatalogClient, doors_client::DoorsClient,
    entries_client::EntriesClient, ledger_client::LedgerClient, lists_client::ListsClient,
    monitor_client::MonitorClient, operators_client::OperatorsClient, orders_client::OrdersClient,
    provider_tasks_client::ProviderTasksClient, removals_client::RemovalsClient,
    screening_client::ScreeningClient, shop_client::ShopClient, sign_ins_client::SignInsClient,
};

/// Password hashes wait in a queue.
const ACCOUNTS_DEADLINE: Duration = Duration::from_secs(20);
/// For calls that go through every order of a sale.
const SCAN_DEADLINE: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub struct OrderClient(RpcChannel);

impl OrderClient {
    pub fn new(channel: RpcChannel) -> Self {
        Self(channel)
    }

    pub fn within(&self, deadline: Duration) -> Self {
        Self(self.0.with_deadline(deadline))
    }

    pub(super) fn for_scans(&self) -> Self {
        self.within(SCAN_DEADLINE)
    }

    pub(super) fn accounts(&self) -> AccountsClient<RpcChannel> {
        AccountsClient::new(self.0.with_deadline(ACCOUNTS_DEADLINE))
    }

    pub(super) fn catalog(&self) -> CatalogClient<RpcChannel> {
        CatalogClient::new(self.0.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES)
    }

    pub(super) fn announcements(&self) -> AnnouncementsClient<RpcChannel> {
        AnnouncementsClient::new(self.0.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES)
    }

    pub(super) fn campaigns(&self) -> CampaignsClient<RpcChannel> {
        CampaignsClient::new(self.0.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES)
    }

    pub(super) fn doors(&self) -> DoorsClient<RpcChannel> {
        DoorsClient::new(self.0.clone())
    }

    pub(super) fn entries(&self) -> EntriesClient<RpcChannel> {
        EntriesClient::new(self.0.clone())
    }

    pub(super) fn lists(&self) -> ListsClient<RpcChannel> {
        ListsClient::new(self.0.clone())
    }

    pub(super) fn ledger(&self) -> LedgerClient<RpcChannel> {
        LedgerClient::new(self.0.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES)
    }

    pub(super) fn provider_tasks(&self) -> ProviderTasksClient<RpcChannel> {
        ProviderTasksClient::new(self.0.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES)
    }

    pub(super) fn removals(&self) -> RemovalsClient<RpcChannel> {
        RemovalsClient::new(self.0.clone())
    }

    pub(super) fn screening(&self) -> ScreeningClient<RpcChannel> {
        ScreeningClient::new(self.0.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES)
    }

    pub(super) fn sign_ins(&self) -> SignInsClient<RpcChannel> {
        SignInsClient::new(self.0.clone())
    }

    pub(super) fn shop(&self) -> ShopClient<RpcChannel> {
        ShopClient::new(self.0.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES)
    }

    pub(super) fn monitor(&self) -> MonitorClient<RpcChannel> {
        MonitorClient::new(self.0.clone())
    }

    pub(super) fn operators(&self) -> OperatorsClient<RpcChannel> {
        OperatorsClient::new(self.0.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES)
    }

    pub(super) fn orders(&self) -> OrdersClient<RpcChannel> {
        OrdersClient::new(self.0.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES)
    }
}
