//! What this service asks of the order service. Its messages are converted here.

use anyhow::Context;
use seckill_domain::{Announcement, Buyer, Event, Order, OrderId, Sale, SaleId, ShopProfile};
use seckill_platform::grpc::{MAX_MESSAGE_BYTES, RpcChannel};
use seckill_proto::{
    self as proto, AccountMail, AccountMails, GetOrdersRequest, GetRecipientsRequest,
    GetSalesRequest, ListCurrentSalesRequest, Malformed, ReadLogRequest,
    accounts_client::AccountsClient, announcements_client::AnnouncementsClient,
    catalog_client::CatalogClient, convert_all, ledger_client::LedgerClient,
    orders_client::OrdersClient, shop_client::ShopClient,
};

use crate::log::Record;

/// A mail that an account has asked for.
pub struct MailRequest {
    pub account_id: String,
    pub event: Event,
    pub requested_at_ms: i64,
}

/// Whom an account's mail goes to, and the token that it carries.
pub struct Recipient {
    pub address: String,
    pub locale: Option<String>,
    pub token: String,
}

#[derive(Clone)]
pub struct Upstream(RpcChannel);

impl Upstream {
    pub fn new(channel: RpcChannel) -> Self {
        Self(channel)
    }

    fn catalog(&self) -> CatalogClient<RpcChannel> {
        CatalogClient::new(self.0.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES)
    }

    /// Each current sale, with the number of the last record in its log.
    pub async fn log_heads(&self, only_recent: bool) -> anyhow::Result<Vec<(SaleId, i64)>> {
        let current =
            self.catalog().list_current_sales(ListCurrentSalesRequest { only_recent }).await?;
        Ok(current.get_ref().sales.iter().map(|sale| (SaleId(sale.id), sale.log_head)).collect())
    }

    pub async fn profile(&self) -> anyhow::Result<ShopProfile> {
        match ShopClient::new(self.0.clone()).get_profile(proto::GetProfileRequest {}).await {
            // The last release has none.
            Err(status) if status.code() == tonic::Code::Unimplemented => {
                Ok(ShopProfile::default())
            }
            answer => Ok(answer?.into_inner().into()),
        }
    }

    pub async fn sale(&self, id: SaleId) -> anyhow::Result<Option<Sale>> {
        let request = GetSalesRequest { ids: vec![id.0] };
        Ok(convert_all(self.catalog().get_sales(request).await?.into_inner().sales)?.pop())
    }

    pub async fn orders(&self, sale_id: SaleId, ids: Vec<OrderId>) -> anyhow::Result<Vec<Order>> {
        let ids = ids.into_iter().map(i64::from).collect();
        let request = GetOrdersRequest { sale_id: sale_id.0, ids, with_payments: true };
        let answer = OrdersClient::new(self.0.clone())
            .max_decoding_message_size(MAX_MESSAGE_BYTES)
            .get_orders(request)
            .await;
        Ok(convert_all(answer.context("fetching orders")?.into_inner().orders)?)
    }

    /// Leaves out those who are gone.
    pub async fn recipients(
        &self,
        sale_id: SaleId,
        announcement_id: i64,
        ids: Vec<i64>,
    ) -> anyhow::Result<(Announcement, Vec<(i64, Buyer)>)> {
        let request = GetRecipientsRequest { sale_id: sale_id.0, announcement_id, ids };
        let found = AnnouncementsClient::new(self.0.clone())
            .get_recipients(request)
            .await
            .context("fetching recipients")?
            .into_inner();
        let buyers =
            found.buyers.into_iter().map(|(id, buyer)| Ok::<_, Malformed>((id, buyer.try_into()?)));
        Ok((found.announcement.unwrap_or_default().into(), buyers.collect::<Result<_, _>>()?))
    }

    /// `stored` are the requests that need not be given again.
    pub async fn take_mails(&self, stored: Vec<MailRequest>) -> anyhow::Result<Vec<MailRequest>> {
        let request = AccountMails { mails: stored.into_iter().map(Into::into).collect() };
        let taken = AccountsClient::new(self.0.clone()).take_mails(request).await?;
        Ok(convert_all(taken.into_inner().mails)?)
    }

    /// `None` if the account is gone, or the request has been met meanwhile.
    pub async fn prepare_mail(&self, request: MailRequest) -> anyhow::Result<Option<Recipient>> {
        let mut accounts = AccountsClient::new(self.0.clone());
        let prepared = accounts.prepare_mail(AccountMail::from(request)).await?.into_inner();
        Ok(prepared.account.map(|account| Recipient {
            address: account.email,
            locale: account.locale,
            token: prepared.token,
        }))
    }

    pub async fn log_after(&self, sale_id: SaleId, number: i64) -> anyhow::Result<Vec<Record>> {
        let request = ReadLogRequest { sale_id: sale_id.0, after_number: number };
        let page = LedgerClient::new(self.0.clone()).read_log(request).await?;
        Ok(convert_all(page.into_inner().records)?)
    }
}

impl From<MailRequest> for AccountMail {
    fn from(MailRequest { account_id, event, requested_at_ms }: MailRequest) -> Self {
        Self { account_id, event: proto::Event::from(event).into(), requested_at_ms }
    }
}

impl TryFrom<AccountMail> for MailRequest {
    type Error = Malformed;

    fn try_from(mail: AccountMail) -> Result<Self, Malformed> {
        let event = mail.event().try_into()?;
        Ok(Self { account_id: mail.account_id, event, requested_at_ms: mail.requested_at_ms })
    }
}
