//! Payments, and what a checkout reports about them.

use std::borrow::Cow;

use seckill_domain::{Change, Money, Payment, PaymentReport};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::scalars::{Id, Time};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Payment)]
pub struct PaymentView {
    pub id: String,
    pub amount: i64,
    pub currency: String,
    /// `applied`, `refund_due` or `refunded`.
    pub state: Cow<'static, str>,
    pub received_at: Time,
    pub changed_at: Time,
}

impl From<Payment> for PaymentView {
    fn from(payment: Payment) -> Self {
        Self {
            id: payment.id,
            amount: payment.money.amount,
            currency: payment.money.currency,
            state: payment.state.name().into(),
            received_at: Time(payment.received_at_ms),
            changed_at: Time(payment.changed_at_ms),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct WayToPay {
    /// Null if the seller has no checkout.
    #[schema(required)]
    pub payment_url: Option<String>,
    /// What to show the buyer in that case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instructions: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub enum CallbackType {
    #[serde(rename = "payment.succeeded")]
    PaymentSucceeded,
    #[serde(rename = "refund.succeeded")]
    RefundSucceeded,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Callback {
    pub r#type: CallbackType,
    /// The checkout's own id, up to 255 bytes. A refund names the payment that it settles.
    pub payment_id: String,
    pub sale_id: Id,
    pub order_id: Id,
    pub amount: i64,
    pub currency: String,
}

impl From<Callback> for Change {
    fn from(callback: Callback) -> Self {
        let money = Money::new(callback.amount, callback.currency);
        let report = PaymentReport { payment_id: callback.payment_id, money };
        match callback.r#type {
            CallbackType::PaymentSucceeded => Self::PaymentSucceeded(report),
            CallbackType::RefundSucceeded => Self::RefundSucceeded(report),
        }
    }
}
