//! What Stripe's sessions, refunds and disputes mean for an order.

use std::collections::HashMap;

use seckill_domain::{
    self as domain, Change, DisputeState, Order, OrderId, PaymentReport, ProviderKind,
    ProviderPayment, SaleId, SessionState, SessionUpdate, TransferState, TransferUpdate,
};
use serde::Deserialize;
use serde_json::Value;

use super::amounts::from_stripe;
use crate::provider::{About, Notice};

const SALE: &str = "seckill_sale_id";
const ORDER: &str = "seckill_order_id";
/// Of the session or the transfer.
const NUMBER: &str = "seckill_number";

type Metadata = Option<HashMap<String, String>>;

/// The form fields that mark something as ours. Unlike a `client_reference_id`, no buyer can set them.
pub fn marks(field: &str, order: &Order, number: i64) -> [(String, String); 3] {
    [(SALE, order.sale_id.0), (ORDER, order.id.0), (NUMBER, number)]
        .map(|(name, value)| (format!("{field}[{name}]"), value.to_string()))
}

fn read_marks(metadata: &Metadata) -> Option<(About, i64)> {
    let read = |name| metadata.as_ref()?.get(name)?.parse().ok();
    Some((About::Order(SaleId(read(SALE)?), OrderId(read(ORDER)?)), read(NUMBER)?))
}

/// A field that refers to an object has its id, or all of it.
fn id_of(reference: &Value) -> Option<String> {
    reference.as_str().or(reference["id"].as_str()).map(Into::into)
}

#[derive(Deserialize)]
pub struct Session {
    pub id: String,
    url: Option<String>,
    status: Option<String>,
    payment_status: String,
    amount_total: Option<i64>,
    currency: Option<String>,
    expires_at: Option<i64>,
    #[serde(default)]
    payment_intent: Value,
    metadata: Metadata,
}

impl Session {
    /// `has_failed`: an event has said that its delayed payment will not come.
    pub fn change(self, number: i64, has_failed: bool) -> Change {
        if self.payment_status == "paid"
            && let (Some(payment_id), Some(amount), Some(currency)) =
                (id_of(&self.payment_intent), self.amount_total, &self.currency)
        {
            let report = PaymentReport { payment_id, money: from_stripe(amount, currency) };
            let paid = ProviderPayment { provider: ProviderKind::Stripe, session: number, report };
            return Change::ProviderPayment(Box::new(paid));
        }
        let has_failed = has_failed
            || matches!(
                self.payment_intent["status"].as_str(),
                Some("requires_payment_method" | "canceled")
            );
        let state = match self.status.as_deref() {
            Some("expired") => SessionState::Closed,
            Some("complete") if has_failed => SessionState::Closed,
            Some("complete") => SessionState::Processing,
            _ => SessionState::Open,
        };
        let (id, expires_at_ms) =
            (Some(self.id), self.expires_at.map(|secs| secs.saturating_mul(1000)));
        Change::SessionUpdate(Box::new(SessionUpdate {
            number,
            state,
            id,
            url: self.url,
            expires_at_ms,
            error: None,
        }))
    }

    pub fn notice(self, has_failed: bool) -> Option<Notice> {
        let (about, number) = read_marks(&self.metadata)?;
        Some(Notice { about, change: self.change(number, has_failed) })
    }
}

#[derive(Deserialize)]
pub struct Refund {
    id: String,
    amount: i64,
    currency: String,
    status: Option<String>,
    failure_reason: Option<String>,
    #[serde(default)]
    payment_intent: Value,
    metadata: Metadata,
}

impl Refund {
    pub fn number(&self) -> Option<i64> {
        read_marks(&self.metadata).map(|(_, number)| number)
    }

    pub fn change(self, payment_id: String) -> Change {
        let state = match self.status.as_deref() {
            Some("succeeded") => TransferState::Succeeded,
            Some("failed" | "canceled") => TransferState::Failed,
            _ => TransferState::Pending,
        };
        let number = self.number();
        let error = self.failure_reason.or(self.status).filter(|_| state == TransferState::Failed);
        let amount = from_stripe(self.amount, &self.currency).amount;
        Change::TransferUpdate(Box::new(TransferUpdate {
            payment_id,
            number,
            id: Some(self.id),
            amount,
            state,
            error,
            ..TransferUpdate::default()
        }))
    }

    pub fn notice(self) -> Option<Notice> {
        let payment_id = id_of(&self.payment_intent)?;
        let about = read_marks(&self.metadata)
            .map_or(About::Payment(payment_id.clone()), |(about, _)| about);
        Some(Notice { about, change: self.change(payment_id) })
    }
}

#[derive(Deserialize)]
pub struct Dispute {
    id: String,
    amount: i64,
    currency: String,
    status: String,
    #[serde(default)]
    payment_intent: Value,
}

impl Dispute {
    pub fn notice(self) -> Option<Notice> {
        let payment_id = id_of(&self.payment_intent)?;
        let state = match self.status.as_str() {
            "lost" => DisputeState::Lost,
            "won" | "warning_closed" | "prevented" => DisputeState::Won,
            _ => DisputeState::Open,
        };
        let amount = from_stripe(self.amount, &self.currency).amount;
        let dispute =
            domain::Dispute { id: self.id, payment_id: payment_id.clone(), amount, state };
        Some(Notice {
            about: About::Payment(payment_id),
            change: Change::DisputeUpdate(Box::new(dispute)),
        })
    }
}

/// A charge names its payment, and not its refunds.
pub fn payment_of_charge(charge: &Value) -> Option<String> {
    id_of(&charge["payment_intent"])
}
