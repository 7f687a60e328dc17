//! What can happen to an order after its commit.

use std::collections::BTreeMap;

use crate::{
    bill::{Dispute, ProviderKind, SessionState, Shipment, TransferState},
    buyer::BuyerKey,
    details::CheckedDetails,
    ids::{OrderId, VariantId},
    money::Money,
    order::{Event, Order},
};

/// Asking for what is already so changes nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    Cancel,
    Expire,
    MarkPaid,
    Fulfil,
    Extend {
        pay_by_ms: i64,
    },
    /// Unless `restock` is set, units go back on sale if they were not fulfilled.
    Refund {
        restock: Option<bool>,
    },
    PaymentSucceeded(PaymentReport),
    RefundSucceeded(PaymentReport),
    /// The operator has paid back one payment, or all that are due.
    MarkRefunded {
        payment_id: Option<String>,
    },
    SetMetadata(BTreeMap<String, String>),
    SetDetails(Box<CheckedDetails>),
    /// Fixes the amount. With a provider, it also writes down the session to open.
    BeginPayment(Option<NewSession>),
    /// In place of an expiry, while a provider may still have a payment.
    AwaitProvider,
    /// A refund with more to it than [`Self::Refund`] can say.
    GrantRefund(Box<RefundRequest>),
    /// Sends again what a provider has failed to refund.
    RetryRefund,
    ProviderPayment(Box<ProviderPayment>),
    SessionUpdate(Box<SessionUpdate>),
    TransferUpdate(Box<TransferUpdate>),
    DisputeUpdate(Box<Dispute>),
    /// The provider could not be asked to close a session.
    ProviderOutage,
    Exchange(Box<Exchange>),
    /// Fulfils it, or corrects how it was sent.
    Ship(Box<Shipment>),
    /// Cancels or refunds it, because its sale is called off.
    CallOff,
}

impl Change {
    /// As an order's history and the operators' log have it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Cancel => "cancel",
            Self::Expire => "expire",
            Self::MarkPaid => "mark_paid",
            Self::Fulfil => "fulfil",
            Self::Exchange(_) => "exchange",
            Self::Ship(_) => "ship",
            Self::CallOff => "call_off",
            Self::Extend { .. } => "extend",
            Self::Refund { .. } | Self::GrantRefund(_) => "refund",
            Self::PaymentSucceeded(_) | Self::ProviderPayment(_) => "payment",
            Self::RefundSucceeded(_) => "refund_succeeded",
            Self::MarkRefunded { .. } => "mark_refunded",
            Self::SetMetadata(_) => "set_metadata",
            Self::SetDetails(_) => "set_details",
            Self::BeginPayment(_) => "begin_payment",
            Self::AwaitProvider => "await_provider",
            Self::RetryRefund => "retry_refund",
            Self::SessionUpdate(_) => "session_update",
            Self::TransferUpdate(_) => "refund_update",
            Self::DisputeUpdate(_) => "dispute_update",
            Self::ProviderOutage => "provider_outage",
        }
    }

    /// The payment that it reports as made.
    pub fn payment(&self) -> Option<&PaymentReport> {
        match self {
            Self::PaymentSucceeded(report) => Some(report),
            Self::ProviderPayment(payment) => Some(&payment.report),
            _ => None,
        }
    }
}

/// What follows from a change, beside the order's new state.
#[derive(Debug, Default, PartialEq)]
pub struct Effect {
    pub events: Vec<Event>,
    /// Refunded units that leave the stock, instead of going back on sale.
    pub write_off: i64,
}

impl From<Event> for Effect {
    fn from(event: Event) -> Self {
        Self { events: vec![event], write_off: 0 }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NewSession {
    pub provider: ProviderKind,
    pub origin: String,
    pub is_mobile: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Exchange {
    pub variant_id: VariantId,
    /// Whether the old units go back on sale. By default they do, unless they were fulfilled.
    pub restock: Option<bool>,
    /// Under which the gate has reserved the new units, with how many.
    pub claim_id: Option<OrderId>,
    pub claimed: i64,
}

/// Without an amount or units, it is for all that is left.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RefundRequest {
    pub amount: Option<i64>,
    pub quantity: Option<i64>,
    /// Which units, in a sale that has codes.
    pub codes: Vec<String>,
    pub restock: Option<bool>,
    pub reason: Option<String>,
    pub reference: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProviderPayment {
    pub provider: ProviderKind,
    /// The number of the session that took it.
    pub session: i64,
    pub report: PaymentReport,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SessionUpdate {
    pub number: i64,
    pub state: SessionState,
    pub id: Option<String>,
    pub url: Option<String>,
    pub expires_at_ms: Option<i64>,
    pub error: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TransferUpdate {
    pub payment_id: String,
    /// `None` for one that started at the provider.
    pub number: Option<i64>,
    /// `None` if the provider has not made it.
    pub id: Option<String>,
    pub amount: i64,
    /// Of a checkout's report. A provider refunds in the payment's own.
    pub currency: Option<String>,
    pub state: TransferState,
    /// With the state `Due`: the attempt to go on with.
    pub attempt: i64,
    pub error: Option<String>,
}

/// From a checkout.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PaymentReport {
    pub payment_id: String,
    pub money: Money,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Actor {
    /// The order must be this buyer's.
    Buyer(BuyerKey),
    Operator(String),
    /// `checkout`, `sandbox` or `system`.
    Service(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OrderChange {
    pub order_id: OrderId,
    pub change: Change,
    pub actor: Actor,
    /// After an outcome of [`ChangeOutcome::AskGate`].
    pub gate: Option<GateAnswer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GateAnswer {
    /// Whether the order's units are reserved again.
    pub granted: bool,
    /// The order's version when the gate was asked.
    pub order_version: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ChangeOutcome {
    Done(Order),
    /// Nothing was changed. This order could be revived or exchanged, but the units may be promised to a
    /// purchase that is not committed yet: reserve them at the gate, and ask again.
    AskGate(Order),
}
