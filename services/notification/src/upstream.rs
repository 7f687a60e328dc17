//! What this service asks of the order service.

use anyhow::Context;
use seckill_platform::grpc::{MAX_MESSAGE_BYTES, RpcChannel};
use seckill_proto::{
    AccountMail, AccountMails, CurrentSale, GetOrdersRequest, GetSalesRequest,
    ListCurrentSalesRequest, LogRecord, Order, PreparedMail, ReadLogRequest, Sale,
    accounts_client::AccountsClient, catalog_client::CatalogClient, ledger_client::LedgerClient,
    orders_client::OrdersClient,
};

#[derive(Clone)]
pub struct Upstream(RpcChannel);

impl Upstream {
    pub fn new(link: RpcChannel) -> Self {
        Self(link)
    }

    fn catalog(&self) -> CatalogClient<RpcChannel> {
        CatalogClient::new(self.0.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES)
    }

    pub async fn current_sales(&self) -> anyhow::Result<Vec<CurrentSale>> {
        Ok(self.catalog().list_current_sales(ListCurrentSalesRequest {}).await?.into_inner().sales)
    }

    pub async fn sale(&self, id: i64) -> anyhow::Result<Option<Sale>> {
        let request = GetSalesRequest { ids: vec![id] };
        Ok(self.catalog().get_sales(request).await?.into_inner().sales.pop())
    }

    pub async fn orders(&self, sale_id: i64, ids: Vec<i64>) -> anyhow::Result<Vec<Order>> {
        let request = GetOrdersRequest { sale_id, ids, with_payments: true };
        let answer = OrdersClient::new(self.0.clone()).get_orders(request).await;
        Ok(answer.context("fetching orders")?.into_inner().orders)
    }

    /// `stored` are the requests that need not be given again.
    pub async fn take_mails(&self, stored: Vec<AccountMail>) -> anyhow::Result<Vec<AccountMail>> {
        let request = AccountMails { mails: stored };
        Ok(AccountsClient::new(self.0.clone()).take_mails(request).await?.into_inner().mails)
    }

    pub async fn prepare_mail(&self, mail: AccountMail) -> anyhow::Result<PreparedMail> {
        Ok(AccountsClient::new(self.0.clone()).prepare_mail(mail).await?.into_inner())
    }

    pub async fn log_after(&self, sale_id: i64, number: i64) -> anyhow::Result<Vec<LogRecord>> {
        let request = ReadLogRequest { sale_id, after_number: number };
        Ok(LedgerClient::new(self.0.clone()).read_log(request).await?.into_inner().records)
    }
}
