//! Payments, and what a checkout reports about them.

use std::borrow::Cow;

use seckill_domain::{Change, Money, Payment, PaymentReport, TransferState, TransferUpdate};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    checkout::CheckoutView,
    order::OrderView,
    scalars::{Id, Time},
};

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
    /// What the buyer is to get back of it in all, whether that has been sent or not.
    #[serde(default)]
    pub promised: i64,
    /// What is still to go back, in its currency.
    #[serde(default)]
    pub owed: i64,
    /// `stripe` or `alipay`. seckill itself sends back what is owed of such a payment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provider: Option<Cow<'static, str>>,
}

impl From<Payment> for PaymentView {
    fn from(payment: Payment) -> Self {
        Self {
            promised: payment.promised(),
            owed: payment.owed(),
            provider: payment.provider.map(|kind| kind.name().into()),
            id: payment.id,
            amount: payment.money.amount,
            currency: payment.money.currency,
            state: payment.state.name().into(),
            received_at: Time(payment.received_at_ms),
            changed_at: Time(payment.changed_at_ms),
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
pub struct PaymentChoice {
    /// One of the checkout's `methods`. If there are several and none is named, `payment_url` is a
    /// page on which the buyer chooses.
    pub method: Option<String>,
}

/// All that a page needs to take an order to its payment.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct OrderCheckout {
    pub order: OrderView,
    #[schema(required)]
    pub checkout: Option<CheckoutView>,
    /// Of `stripe`, `alipay`, `shop`, `sandbox` and `by_hand`.
    pub methods: Vec<&'static str>,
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
    /// The checkout's own id of a refund. With it, the refund may be for a part of the payment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refund_id: Option<String>,
}

impl From<Callback> for Change {
    fn from(callback: Callback) -> Self {
        let money = Money::new(callback.amount, callback.currency);
        let report = PaymentReport { payment_id: callback.payment_id, money };
        match callback.r#type {
            CallbackType::PaymentSucceeded => Self::PaymentSucceeded(report),
            CallbackType::RefundSucceeded if callback.refund_id.is_none() => {
                Self::RefundSucceeded(report)
            }
            CallbackType::RefundSucceeded => Self::TransferUpdate(Box::new(TransferUpdate {
                payment_id: report.payment_id,
                id: callback.refund_id,
                amount: report.money.amount,
                currency: Some(report.money.currency),
                state: TransferState::Succeeded,
                ..TransferUpdate::default()
            })),
        }
    }
}
