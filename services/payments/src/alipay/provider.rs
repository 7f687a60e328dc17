use std::{collections::BTreeMap, num::NonZeroU32};

use async_trait::async_trait;
use http::HeaderMap;
use seckill_domain::{
    Change, Money, Order, OrderId, Payment, PaymentReport, ProviderKind, ProviderPayment, SaleId,
    SessionState, SessionUpdate, Transfer, TransferState, TransferUpdate,
};
use seckill_platform::clock;
use seckill_text::money;
use serde_json::{Value, json};
use url::{Url, form_urlencoded};

use super::{
    client::{Client, beijing_time},
    keys::{AlipayKeys, signed_text},
};
use crate::provider::{
    About, Error, Notice, Provider, Result, SessionOf, SessionPage, refused_transfer,
    unnamed_update,
};

const CURRENCY: &str = "CNY";
const MAX_FEN: i64 = 10_000_000_000;
/// Alipay takes from a minute to 15 days, counted from when the buyer gets there.
const LINK_LASTS_MS: (i64, i64) = (120_000, 14 * 24 * 3_600_000);
/// For the difference between Alipay's clock and ours.
const EXPIRY_MARGIN_MS: i64 = 60_000;
const MAX_SUBJECT_CHARS: usize = 80;
const NO_SUCH_TRADE: &str = "ACQ.TRADE_NOT_EXIST";

pub struct Alipay(Client);

/// Names a session, or a transfer, at Alipay.
fn reference(order: &Order, number: i64) -> String {
    format!("seckill_{}_{}_{number}", order.sale_id, order.id)
}

fn read_reference(text: &str) -> Option<(About, i64)> {
    let numbers: Option<Vec<i64>> =
        text.strip_prefix("seckill_")?.split('_').map(|part| part.parse().ok()).collect();
    let [sale_id, order_id, number] = numbers?.try_into().ok()?;
    Some((About::Order(SaleId(sale_id), OrderId(order_id)), number))
}

fn fen(yuan: &Value) -> Option<i64> {
    money::parse(&yuan.as_str().map_or_else(|| yuan.to_string(), Into::into), CURRENCY).ok()
}

/// For the answer to a query, and for a notification, which have the same fields.
fn payment_in(trade: &Value, session: i64) -> Option<Change> {
    // A trade that was refunded whole is closed, like one that was never paid.
    let was_paid = ["send_pay_date", "gmt_payment"].iter().any(|name| trade[name].is_string());
    let is_paid = match trade["trade_status"].as_str()? {
        "TRADE_SUCCESS" | "TRADE_FINISHED" => true,
        status => status == "TRADE_CLOSED" && was_paid,
    };
    let money = Money::new(fen(&trade["total_amount"])?, CURRENCY);
    let report = PaymentReport { payment_id: trade["trade_no"].as_str()?.into(), money };
    is_paid.then(|| {
        Change::ProviderPayment(Box::new(ProviderPayment {
            provider: ProviderKind::Alipay,
            session,
            report,
        }))
    })
}

fn fields_of(body: &[u8]) -> BTreeMap<String, String> {
    form_urlencoded::parse(body).into_owned().collect()
}

impl Alipay {
    pub const GATEWAY_URL: &str = "https://openapi.alipay.com/gateway.do";

    pub fn new(
        gateway_url: Url,
        app_id: &str,
        keys: AlipayKeys,
        calls_per_sec: NonZeroU32,
    ) -> anyhow::Result<Self> {
        Client::new(gateway_url, app_id, keys, calls_per_sec).map(Self)
    }

    /// `None` until the buyer has used the link.
    async fn trade(&self, selector: Value) -> Result<Option<Value>> {
        match self.0.call("alipay.trade.query", selector).await {
            Err(Error::Refused(text)) if text.starts_with(NO_SUCH_TRADE) => Ok(None),
            trade => trade.map(Some),
        }
    }

    /// `None` unless the refund with this request number has been made.
    async fn refund_made(&self, payment_id: &str, request: &str) -> Result<Option<Change>> {
        let selector = json!({ "trade_no": payment_id, "out_request_no": request });
        let refund = self.0.call("alipay.trade.fastpay.refund.query", selector).await?;
        let amount =
            fen(&refund["refund_amount"]).filter(|_| refund["refund_status"] == "REFUND_SUCCESS");
        Ok(amount.map(|amount| {
            Change::TransferUpdate(Box::new(TransferUpdate {
                payment_id: payment_id.into(),
                number: read_reference(request).map(|(_, number)| number),
                id: Some(request.into()),
                amount,
                state: TransferState::Succeeded,
                ..Default::default()
            }))
        }))
    }
}

#[async_trait]
impl Provider for Alipay {
    fn kind(&self) -> ProviderKind {
        ProviderKind::Alipay
    }

    fn is_test(&self) -> bool {
        !self.0.url.host_str().is_some_and(|host| host.ends_with(".alipay.com"))
    }

    fn takes(&self, currency: &str) -> bool {
        currency == CURRENCY
    }

    fn check_charge(&self, money: &Money) -> std::result::Result<(), String> {
        let too_much = || format!("Alipay charges at most {}", money::display(MAX_FEN, CURRENCY));
        (money.amount <= MAX_FEN).then_some(()).ok_or_else(too_much)
    }

    fn share_between(&self, gateways: u32) {
        self.0.pace.share_between(gateways);
    }

    async fn check_keys(&self) -> Result<()> {
        self.trade(json!({ "out_trade_no": "seckill_doctor" })).await.map(drop)
    }

    /// It makes no call: the link is the signed request.
    async fn open(
        &self,
        SessionOf { order, number, session }: SessionOf<'_>,
        page: SessionPage,
    ) -> Result<Change> {
        let (id, now_ms) = (reference(order, number), clock::now_ms());
        let ends_ms = now_ms + session.hold_left_ms.clamp(LINK_LASTS_MS.0, LINK_LASTS_MS.1);
        let (method, product) = match session.is_mobile {
            true => ("alipay.trade.wap.pay", "QUICK_WAP_WAY"),
            false => ("alipay.trade.page.pay", "FAST_INSTANT_TRADE_PAY"),
        };
        let subject: String =
            page.title.replace(['/', '=', '&'], " ").chars().take(MAX_SUBJECT_CHARS).collect();
        let mut content = json!({
            "out_trade_no": id, "total_amount": money::to_decimal(order.total.amount, CURRENCY),
            "subject": subject, "product_code": product, "time_expire": beijing_time(ends_ms),
        });
        if session.is_mobile {
            content["quit_url"] = page.cancel_url.into();
        }
        let fields = self.0.signed(
            method,
            &content,
            &[("return_url", page.return_url), ("notify_url", page.notify_url)],
        );
        Ok(Change::SessionUpdate(Box::new(SessionUpdate {
            number,
            state: SessionState::Open,
            id: Some(id),
            url: Some(self.0.link(&fields).into()),
            expires_at_ms: Some(ends_ms),
            error: None,
        })))
    }

    async fn ask(&self, session: SessionOf<'_>) -> Result<Change> {
        let has_expired =
            clock::now_ms() > session.session.expires_at_ms.unwrap_or(0) + EXPIRY_MARGIN_MS;
        let state = match self.trade(json!({ "out_trade_no": session.session.id })).await? {
            Some(trade) => match payment_in(&trade, session.number) {
                Some(payment) => return Ok(payment),
                None if trade["trade_status"] == "TRADE_CLOSED" => SessionState::Closed,
                None => SessionState::Open,
            },
            None if has_expired => SessionState::Closed,
            None => session.session.state,
        };
        Ok(session.becomes(state, None))
    }

    async fn close(&self, session: SessionOf<'_>) -> Result<Change> {
        match self.0.call("alipay.trade.close", json!({ "out_trade_no": session.session.id })).await
        {
            Err(Error::Refused(text)) if text.starts_with(NO_SUCH_TRADE) => {
                Ok(session.becomes(SessionState::Unvisited, None))
            }
            Err(Error::Refused(_)) => self.ask(session).await,
            closed => closed.map(|_| session.becomes(SessionState::Closed, None)),
        }
    }

    async fn refund(&self, order: &Order, number: i64, transfer: &Transfer) -> Result<Change> {
        let (request, payment_id) = (reference(order, number), &transfer.payment_id);
        let amount = money::to_decimal(transfer.amount, CURRENCY);
        let content =
            json!({ "trade_no": payment_id, "out_request_no": request, "refund_amount": amount });
        let refusal = match self.0.call("alipay.trade.refund", content).await {
            Ok(answer) if answer["fund_change"] == "Y" => {
                let made = unnamed_update(number, transfer, TransferState::Succeeded);
                return Ok(Change::TransferUpdate(Box::new(TransferUpdate {
                    id: Some(request),
                    ..made
                })));
            }
            Ok(_) => None,
            Err(Error::Refused(text)) => Some(text),
            Err(error) => return Err(error),
        };
        // An earlier try may have made it, and closed the trade.
        match (self.refund_made(payment_id, &request).await, refusal) {
            (Ok(Some(made)), _) => Ok(made),
            (Ok(None) | Err(Error::Refused(_)), Some(text)) => {
                Ok(refused_transfer(number, transfer, text))
            }
            (Ok(None), None) => Err(Error::Busy),
            (Err(error), _) => Err(error),
        }
    }

    /// Alipay lists no refunds. It confirms those that we know, and closes a trade that is refunded whole.
    async fn returns_of(&self, order: &Order, payment: &Payment) -> Result<Vec<Change>> {
        let (mut returns, mut left) = (Vec::new(), payment.money.amount);
        let transfers =
            (0..).zip(&order.bill().transfers).filter(|(_, it)| it.payment_id == payment.id);
        for (number, transfer) in transfers {
            let request = transfer.id.clone().unwrap_or_else(|| reference(order, number));
            if let Some(made) = self.refund_made(&payment.id, &request).await? {
                left -= transfer.amount;
                returns.push(made);
            }
        }
        let trade = self.trade(json!({ "trade_no": payment.id })).await?.unwrap_or_default();
        if left > 0 && trade["trade_status"] == "TRADE_CLOSED" {
            returns.push(Change::TransferUpdate(Box::new(TransferUpdate {
                payment_id: payment.id.clone(),
                id: Some(format!("rest_of_{}", payment.id)),
                amount: left,
                state: TransferState::Succeeded,
                ..Default::default()
            })));
        }
        Ok(returns)
    }

    fn verify(&self, _: &HeaderMap, body: &[u8], _: i64) -> std::result::Result<(), &'static str> {
        let mut fields = fields_of(body);
        fields.remove("sign_type");
        let signature = fields.remove("sign").unwrap_or_default();
        let is_signed = self.0.keys.is_from_alipay(&signed_text(&fields), &signature);
        is_signed.then_some(()).ok_or("sign does not match SECKILL_ALIPAY_PUBLIC_KEY")
    }

    async fn read(&self, body: &[u8]) -> Result<Vec<Notice>> {
        let trade = Value::from_iter(fields_of(body));
        // Alipay may sign other merchants' notifications with the same key.
        let is_ours = trade["app_id"] == *self.0.app_id;
        let reference = trade["out_trade_no"].as_str().and_then(read_reference).filter(|_| is_ours);
        let Some((about, number)) = reference else { return Ok(Vec::new()) };
        let mut changes = Vec::from_iter(payment_in(&trade, number));
        if let (Some(payment_id), Some(request)) =
            (trade["trade_no"].as_str(), trade["out_biz_no"].as_str())
        {
            // Its `refund_fee` is the sum of all refunds so far.
            changes.push(self.refund_made(payment_id, request).await?.ok_or(Error::Busy)?);
        }
        Ok(changes.into_iter().map(|change| Notice { about: about.clone(), change }).collect())
    }

    fn acknowledgement(&self) -> &'static str {
        "success"
    }
}
