use std::num::NonZeroU32;

use async_trait::async_trait;
use aws_lc_rs::hmac;
use http::HeaderMap;
use seckill_domain::{
    Change, Money, Order, Payment, ProviderKind, SessionState, Transfer, TransferState,
    TransferUpdate,
};
use seckill_platform::clock;
use serde::Deserialize;
use serde_json::Value;

use super::{
    amounts,
    client::{Client, Failure, Lane, List},
    objects::{Dispute, Refund, Session, marks, payment_of_charge},
    signature,
};
use crate::provider::{
    Error, Notice, Provider, Result, SessionOf, SessionPage, refused_transfer, unnamed_update,
};

/// Of those that the seller has switched on, only these are offered. The others take days.
const PROMPT_METHODS: &str = "card link alipay amazon_pay bancontact blik cashapp eps ideal klarna \
    mobilepay p24 paypal revolut_pay twint";
/// Far within the 24 hours for which Stripe keeps an idempotency key.
const TRUST_KEY_FOR_MS: i64 = 3_600_000;
const PAGE_SIZE: usize = 100;
const MAX_PAGES: usize = 1_000;

pub struct Stripe {
    client: Client,
    webhook_key: hmac::Key,
}

impl Stripe {
    pub const API_URL: &str = "https://api.stripe.com";

    pub fn new(
        api_url: &str,
        secret_key: &str,
        webhook_secret: &str,
        calls_per_sec: NonZeroU32,
    ) -> anyhow::Result<Self> {
        let webhook_key = hmac::Key::new(hmac::HMAC_SHA256, webhook_secret.as_bytes());
        Ok(Self { client: Client::new(api_url, secret_key, calls_per_sec)?, webhook_key })
    }

    /// Newest first, with where to go on.
    async fn page(
        &self,
        path: &str,
        filter: &[(&str, String)],
        after: Option<String>,
    ) -> Result<(Vec<Value>, Option<String>)> {
        let mut query = [filter, &[("limit", PAGE_SIZE.to_string())]].concat();
        query.extend(after.map(|id| ("starting_after", id)));
        let List::<Value> { data, has_more } = self.client.get(Lane::Refunds, path, &query).await?;
        let next =
            data.last().and_then(|last| last["id"].as_str()).filter(|_| has_more).map(Into::into);
        Ok((data, next))
    }

    async fn all<T: for<'a> Deserialize<'a>>(
        &self,
        path: &str,
        filter: &[(&str, String)],
    ) -> Result<Vec<T>> {
        let (mut all, mut after) = (Vec::new(), None);
        for _ in 0..MAX_PAGES {
            let page;
            (page, after) = self.page(path, filter, after).await?;
            all.extend(page.iter().filter_map(|object| T::deserialize(object).ok()));
            if after.is_none() {
                break;
            }
        }
        Ok(all)
    }

    async fn refunds_of(&self, payment_id: &str) -> Result<Vec<Refund>> {
        self.all("refunds", &[("payment_intent", payment_id.into())]).await
    }

    async fn returns(&self, filter: (&str, String)) -> Result<Vec<Notice>> {
        let filter = [filter];
        let refunds =
            self.all("refunds", &filter).await?.into_iter().rev().filter_map(Refund::notice);
        let disputes = self.all("disputes", &filter).await?.into_iter().filter_map(Dispute::notice);
        Ok(refunds.chain(disputes).collect())
    }
}

fn session_fields(
    SessionOf { order, number, .. }: SessionOf,
    page: SessionPage,
) -> Result<Vec<(String, String)>> {
    let amount =
        amounts::to_stripe(order.total.amount, &order.total.currency).map_err(Error::Refused)?;
    let email = order.buyer.as_ref().and_then(|buyer| buyer.email.clone());
    let fields = [
        ("mode", "payment".into()),
        ("client_reference_id", order.id.to_string()),
        ("success_url", page.return_url),
        ("cancel_url", page.cancel_url),
        // One line for the whole amount, so that Stripe has nothing to round.
        ("line_items[0][quantity]", "1".into()),
        ("line_items[0][price_data][currency]", order.total.currency.to_ascii_lowercase()),
        ("line_items[0][price_data][unit_amount]", amount.to_string()),
        ("line_items[0][price_data][product_data][name]", page.title),
        // The buyer pays the total that they were shown.
        ("adaptive_pricing[enabled]", "false".into()),
        ("payment_intent_data[description]", format!("Order {}", order.id)),
    ];
    // Stripe refuses the whole session for an address that it does not like.
    let is_ordinary = |email: &String| {
        email.is_ascii() && email.rsplit('@').next().is_some_and(|host| host.contains('.'))
    };
    let email = email.filter(is_ordinary).map(|email| ("customer_email", email));
    let methods = PROMPT_METHODS
        .split(' ')
        .enumerate()
        .map(|(index, method)| (format!("allowed_payment_method_types[{index}]"), method.into()));
    let fields = fields.into_iter().chain(email).map(|(name, value)| (name.to_owned(), value));
    let marks =
        ["metadata", "payment_intent_data[metadata]"].map(|field| marks(field, order, number));
    Ok(fields.chain(methods).chain(marks.concat()).collect())
}

fn path_of(session: SessionOf) -> String {
    format!("checkout/sessions/{}", session.session.id.as_deref().unwrap_or("none"))
}

#[async_trait]
impl Provider for Stripe {
    fn kind(&self) -> ProviderKind {
        ProviderKind::Stripe
    }

    fn is_test(&self) -> bool {
        self.client.is_test()
    }

    fn takes(&self, currency: &str) -> bool {
        amounts::is_taken(currency)
    }

    fn check_charge(&self, money: &Money) -> std::result::Result<(), String> {
        amounts::check_charge(money)
    }

    fn check_refund(&self, money: &Money) -> std::result::Result<(), String> {
        amounts::to_stripe(money.amount, &money.currency).map(drop)
    }

    fn share_between(&self, gateways: u32) {
        self.client.share_between(gateways);
    }

    async fn check_keys(&self) -> Result<()> {
        for path in ["checkout/sessions", "refunds", "disputes"] {
            self.client.get::<List<Value>>(Lane::Ask, path, &[("limit", "1".into())]).await?;
        }
        Ok(())
    }

    async fn open(&self, session: SessionOf<'_>, page: SessionPage) -> Result<Change> {
        let (SessionOf { order, number, .. }, fields) = (session, session_fields(session, page)?);
        let key = format!("seckill-session-{}-{}-{number}", order.sale_id, order.id);
        let create = async |key: &str| {
            self.client.post::<Session>(Lane::Open, "checkout/sessions", key, &fields).await
        };
        let made = match create(&key).await {
            // A second session does no harm: buyers are only ever given the one that is recorded.
            Err(Failure::KeySpent(_)) => {
                create(&format!("{key}-{:x}", rand::random::<u64>())).await
            }
            made => made,
        };
        Ok(made?.change(number, false))
    }

    async fn ask(&self, session: SessionOf<'_>) -> Result<Change> {
        let is_delayed = session.session.state == SessionState::Processing;
        let query = Vec::from_iter(is_delayed.then(|| ("expand[]", "payment_intent".into())));
        Ok(self
            .client
            .get::<Session>(Lane::Ask, &path_of(session), &query)
            .await?
            .change(session.number, false))
    }

    async fn close(&self, session: SessionOf<'_>) -> Result<Change> {
        // Closing twice does no harm, and an old key would replay an old error.
        let (path, key) = (
            format!("{}/expire", path_of(session)),
            format!("seckill-{:x}", rand::random::<u128>()),
        );
        match self.client.post::<Session>(Lane::Close, &path, &key, &[]).await.map_err(Error::from)
        {
            Err(Error::Refused(_)) => self.ask(session).await,
            closed => Ok(closed?.change(session.number, false)),
        }
    }

    async fn refund(&self, order: &Order, number: i64, transfer: &Transfer) -> Result<Change> {
        let payment_id = transfer.payment_id.clone();
        if let Some(id) = &transfer.id {
            return Ok(self
                .client
                .get::<Refund>(Lane::Refunds, &format!("refunds/{id}"), &[])
                .await?
                .change(payment_id));
        }
        // A call under another key, or under one that Stripe has forgotten, may have made it.
        if transfer.attempt > 0 || clock::now_ms() - transfer.at_ms > TRUST_KEY_FOR_MS {
            let mut refunds = self.refunds_of(&payment_id).await?.into_iter();
            if let Some(made) = refunds.find(|refund| refund.number() == Some(number)) {
                return Ok(made.change(payment_id));
            }
        }
        let currency = order.payment(&payment_id).map_or("", |payment| &payment.money.currency);
        let amount = match amounts::to_stripe(transfer.amount, currency) {
            Ok(amount) => amount,
            Err(error) => return Ok(refused_transfer(number, transfer, error)),
        };
        let mut fields = vec![
            ("payment_intent".into(), payment_id.clone()),
            ("amount".into(), amount.to_string()),
        ];
        fields.extend(marks("metadata", order, number));
        let key =
            format!("seckill-refund-{}-{}-{number}-{}", order.sale_id, order.id, transfer.attempt);
        match self.client.post::<Refund>(Lane::Refunds, "refunds", &key, &fields).await {
            Ok(made) => Ok(made.change(payment_id)),
            Err(Failure::KeySpent(_)) => {
                let due = unnamed_update(number, transfer, TransferState::Due);
                Ok(Change::TransferUpdate(Box::new(TransferUpdate {
                    attempt: due.attempt + 1,
                    ..due
                })))
            }
            Err(Failure::Forbidden(error) | Failure::Other(Error::Refused(error))) => {
                Ok(refused_transfer(number, transfer, error))
            }
            Err(Failure::Other(error)) => Err(error),
        }
    }

    async fn returns_of(&self, _: &Order, payment: &Payment) -> Result<Vec<Change>> {
        let notices = self.returns(("payment_intent", payment.id.clone())).await?;
        Ok(notices.into_iter().map(|notice| notice.change).collect())
    }

    async fn returns_since(&self, from_ms: i64) -> Result<Vec<Notice>> {
        self.returns(("created[gte]", (from_ms / 1000).to_string())).await
    }

    async fn payments_since(
        &self,
        from_ms: i64,
        after: Option<&str>,
    ) -> Result<(Vec<Notice>, Option<String>)> {
        let filter =
            [("status", "complete".into()), ("created[gte]", (from_ms / 1000).to_string())];
        let (page, next) = self.page("checkout/sessions", &filter, after.map(Into::into)).await?;
        let notices =
            page.iter().filter_map(|object| Session::deserialize(object).ok()?.notice(false));
        Ok((notices.filter(|notice| notice.change.payment().is_some()).collect(), next))
    }

    async fn cards(
        &self,
        (from_ms, to_ms): (i64, i64),
        after: Option<String>,
    ) -> Result<(Vec<crate::Card>, Option<String>)> {
        // The two clocks differ.
        let filter = [
            ("created[gte]", (from_ms / 1000 - 60).to_string()),
            ("created[lte]", (to_ms / 1000 + 60).to_string()),
        ];
        let (page, next) = self.page("charges", &filter, after).await?;
        let read = |charge: &Value| {
            let card = &charge["payment_method_details"]["card"];
            Some(crate::Card {
                payment_id: charge["payment_intent"]
                    .as_str()
                    .filter(|_| charge["paid"] == true)?
                    .into(),
                fingerprint: card["fingerprint"].as_str()?.into(),
                name: ["brand", "last4"]
                    .map(|part| card[part].as_str().unwrap_or_default())
                    .join(" "),
            })
        };
        Ok((page.iter().filter_map(read).collect(), next))
    }

    fn verify(
        &self,
        headers: &HeaderMap,
        body: &[u8],
        now_ms: i64,
    ) -> std::result::Result<(), &'static str> {
        let header = headers.get("stripe-signature").and_then(|value| value.to_str().ok());
        signature::verify(&self.webhook_key, header.unwrap_or_default(), body, now_ms / 1000)
    }

    async fn read(&self, body: &[u8]) -> Result<Vec<Notice>> {
        let event: Value = serde_json::from_slice(body).unwrap_or_default();
        let (kind, object) = (event["type"].as_str().unwrap_or_default(), &event["data"]["object"]);
        // An endpoint for a platform also gets the other mode's events.
        if event["livemode"] == false && !self.is_test() {
            return Ok(Vec::new());
        }
        let notice = match kind.rsplit_once('.').unwrap_or_default() {
            ("checkout.session", step) => Session::deserialize(object)
                .ok()
                .and_then(|it| it.notice(step == "async_payment_failed")),
            ("refund" | "charge.refund", _) => {
                Refund::deserialize(object).ok().and_then(Refund::notice)
            }
            ("charge.dispute", _) => Dispute::deserialize(object).ok().and_then(Dispute::notice),
            ("charge", "refunded") => {
                let Some(payment_id) = payment_of_charge(object) else { return Ok(Vec::new()) };
                let refunds = match self.refunds_of(&payment_id).await {
                    Err(Error::Refused(_)) => Vec::new(),
                    refunds => refunds?,
                };
                return Ok(refunds.into_iter().rev().filter_map(Refund::notice).collect());
            }
            _ => None,
        };
        Ok(notice.into_iter().collect())
    }

    fn acknowledgement(&self) -> &'static str {
        ""
    }
}
