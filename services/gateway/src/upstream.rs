//! Clients of the order service.

use std::time::Duration;

use futures_util::{Stream, stream};
use seckill_platform::grpc::{MAX_MESSAGE_BYTES, RpcChannel};
use seckill_proto::{
    FindOrdersRequest, MAX_PAGE, Order, accounts_client::AccountsClient,
    catalog_client::CatalogClient, entries_client::EntriesClient, ledger_client::LedgerClient,
    lists_client::ListsClient, monitor_client::MonitorClient, operators_client::OperatorsClient,
    orders_client::OrdersClient,
};

use crate::Unavailable;

/// Password hashes wait their turn.
const ACCOUNTS_DEADLINE: Duration = Duration::from_secs(20);
/// For calls that go through every order of a sale.
const SCAN_DEADLINE: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub struct Upstream(RpcChannel);

impl Upstream {
    pub fn new(link: RpcChannel) -> Self {
        Self(link)
    }

    pub fn within(&self, deadline: Duration) -> Self {
        Self(self.0.with_deadline(deadline))
    }

    pub fn for_scans(&self) -> Self {
        self.within(SCAN_DEADLINE)
    }

    pub fn accounts(&self) -> AccountsClient<RpcChannel> {
        AccountsClient::new(self.0.with_deadline(ACCOUNTS_DEADLINE))
    }

    pub fn catalog(&self) -> CatalogClient<RpcChannel> {
        CatalogClient::new(self.0.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES)
    }

    pub fn entries(&self) -> EntriesClient<RpcChannel> {
        EntriesClient::new(self.0.clone())
    }

    pub fn lists(&self) -> ListsClient<RpcChannel> {
        ListsClient::new(self.0.clone())
    }

    pub fn ledger(&self) -> LedgerClient<RpcChannel> {
        LedgerClient::new(self.0.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES)
    }

    pub fn monitor(&self) -> MonitorClient<RpcChannel> {
        MonitorClient::new(self.0.clone())
    }

    pub fn operators(&self) -> OperatorsClient<RpcChannel> {
        OperatorsClient::new(self.0.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES)
    }

    /// All of a sale's orders, a page at a time.
    pub fn order_pages(
        &self,
        sale_id: i64,
        may_lag: bool,
    ) -> impl Stream<Item = Result<Vec<Order>, Unavailable>> + use<> {
        let client = self.for_scans().orders();
        stream::try_unfold(Some(0), move |after_id| {
            let mut client = client.clone();
            async move {
                if after_id.is_none() {
                    return Ok(None);
                }
                let (sale_id, limit) = (Some(sale_id), MAX_PAGE as i64);
                let request =
                    FindOrdersRequest { sale_id, limit, after_id, may_lag, ..Default::default() };
                let orders = client.find_orders(request).await?.into_inner().orders;
                let next = orders.get(MAX_PAGE - 1).map(|order| order.id);
                Ok(Some((orders, next)))
            }
        })
    }

    pub fn orders(&self) -> OrdersClient<RpcChannel> {
        OrdersClient::new(self.0.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES)
    }
}
