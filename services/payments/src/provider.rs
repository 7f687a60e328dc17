//! What every provider can do.

use async_trait::async_trait;
use http::HeaderMap;
use seckill_domain::{
    Change, Money, Order, OrderId, Payment, PaymentSession, ProviderKind, SaleId, SessionState,
    SessionUpdate, Transfer, TransferState, TransferUpdate,
};

const MAX_ERROR_CHARS: usize = 300;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Nothing was done, because of the rate limit.
    #[error("too many calls are waiting for the provider")]
    Busy,
    /// The call may or may not have had its effect.
    #[error("{0}")]
    Down(String),
    /// Nothing was done, and the same call would fare no better.
    #[error("{0}")]
    Refused(String),
}

impl Error {
    pub(crate) fn refused(text: &str) -> Self {
        Self::Refused(text.chars().take(MAX_ERROR_CHARS).collect())
    }
}

/// One of an order's sessions.
#[derive(Clone, Copy)]
pub struct SessionOf<'a> {
    pub order: &'a Order,
    pub number: i64,
    pub session: &'a PaymentSession,
}

impl SessionOf<'_> {
    /// The change that takes it to another state.
    pub fn becomes(self, state: SessionState, error: Option<String>) -> Change {
        let (number, id) = (self.number, self.session.id.clone());
        Change::SessionUpdate(Box::new(SessionUpdate {
            number,
            state,
            id,
            error,
            ..Default::default()
        }))
    }
}

/// What the buyer sees at the provider, and where they go afterwards.
pub struct SessionPage {
    pub title: String,
    pub return_url: String,
    pub cancel_url: String,
    pub notify_url: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum About {
    Order(SaleId, OrderId),
    /// By its id. It may not be ours at all.
    Payment(String),
}

/// News that a provider has about something on the seller's account.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub about: About,
    pub change: Change,
}

/// What a payment was made with.
pub struct Card {
    pub payment_id: String,
    /// The same for every payment with this number.
    pub fingerprint: String,
    /// Such as `visa 4242`.
    pub name: String,
}

/// Every call is safe to repeat, also from two gateways at once.
#[async_trait]
pub trait Provider: Send + Sync {
    fn kind(&self) -> ProviderKind;

    /// Whether no real money moves.
    fn is_test(&self) -> bool;

    fn takes(&self, currency: &str) -> bool;

    /// Says why it would not charge this amount.
    fn check_charge(&self, money: &Money) -> std::result::Result<(), String>;

    /// Says why it would not refund this amount.
    fn check_refund(&self, _: &Money) -> std::result::Result<(), String> {
        Ok(())
    }

    /// So many gateways share the account's rate limit.
    fn share_between(&self, gateways: u32);

    /// Makes a call that needs the keys, and changes nothing.
    async fn check_keys(&self) -> Result<()>;

    async fn open(&self, session: SessionOf<'_>, page: SessionPage) -> Result<Change>;

    async fn ask(&self, session: SessionOf<'_>) -> Result<Change>;

    /// Gives the payment if it is too late.
    async fn close(&self, session: SessionOf<'_>) -> Result<Change>;

    /// Sends a transfer that is due, or asks about one that is pending.
    async fn refund(&self, order: &Order, number: i64, transfer: &Transfer) -> Result<Change>;

    /// A payment's refunds and disputes, as far as the provider can name them.
    async fn returns_of(&self, order: &Order, payment: &Payment) -> Result<Vec<Change>>;

    /// The whole account's refunds and disputes since then, if the provider lists them. It fails
    /// for any provider that is away.
    async fn returns_since(&self, _from_ms: i64) -> Result<Vec<Notice>> {
        self.check_keys().await.map(|()| Vec::new())
    }

    /// A page of the whole account's payments since then, if the provider lists them, and where to go on.
    async fn payments_since(
        &self,
        _from_ms: i64,
        _after: Option<&str>,
    ) -> Result<(Vec<Notice>, Option<String>)> {
        Ok((Vec::new(), None))
    }

    /// A page of the cards that have paid between two times, if the provider tells, and where to go on.
    async fn cards(
        &self,
        _within_ms: (i64, i64),
        _after: Option<String>,
    ) -> Result<(Vec<Card>, Option<String>)> {
        Ok((Vec::new(), None))
    }

    /// Says why a notification is not the provider's.
    fn verify(
        &self,
        headers: &HeaderMap,
        body: &[u8],
        now_ms: i64,
    ) -> std::result::Result<(), &'static str>;

    /// For a notification that is verified. One about other things gives no notice.
    async fn read(&self, body: &[u8]) -> Result<Vec<Notice>>;

    /// The body that tells the provider not to send a notification again.
    fn acknowledgement(&self) -> &'static str;
}

/// The update for one of our own transfers, for which the provider has given no id.
pub(crate) fn unnamed_update(
    number: i64,
    transfer: &Transfer,
    state: TransferState,
) -> TransferUpdate {
    let Transfer { payment_id, amount, attempt, .. } = transfer.clone();
    TransferUpdate {
        payment_id,
        number: Some(number),
        amount,
        state,
        attempt,
        ..TransferUpdate::default()
    }
}

pub(crate) fn refused_transfer(number: i64, transfer: &Transfer, error: String) -> Change {
    let failed = unnamed_update(number, transfer, TransferState::Failed);
    Change::TransferUpdate(Box::new(TransferUpdate { error: Some(error), ..failed }))
}
