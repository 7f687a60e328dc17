//! What can happen to an order after its commit.

use std::collections::BTreeMap;

use crate::{buyer::BuyerKey, ids::OrderId, money::Money, order::Order};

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
}

impl Change {
    /// As an order's history and the operators' log have it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Cancel => "cancel",
            Self::Expire => "expire",
            Self::MarkPaid => "mark_paid",
            Self::Fulfil => "fulfil",
            Self::Extend { .. } => "extend",
            Self::Refund { .. } => "refund",
            Self::PaymentSucceeded(_) => "payment",
            Self::RefundSucceeded(_) => "refund_succeeded",
            Self::MarkRefunded { .. } => "mark_refunded",
            Self::SetMetadata(_) => "set_metadata",
        }
    }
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
    /// Nothing was changed. This expired order could be revived, but its units may be promised to a
    /// purchase that is not committed yet: reserve them at the gate, and ask again.
    AskGate(Order),
}
