use seckill_domain::{self as domain, Change, Money, OrderId, PaymentReport};

use super::malformed::{Malformed, required};
use crate::generated::{
    self as proto,
    change::{Kind, MarkRefunded, Metadata, Plain, Refund, Report},
    order_change::Actor,
};

impl From<PaymentReport> for Report {
    fn from(PaymentReport { payment_id, money }: PaymentReport) -> Self {
        Self { payment_id, amount: money.amount, currency: money.currency }
    }
}

impl From<Report> for PaymentReport {
    fn from(Report { payment_id, amount, currency }: Report) -> Self {
        Self { payment_id, money: Money::new(amount, currency) }
    }
}

impl From<Change> for proto::Change {
    fn from(change: Change) -> Self {
        Self::from(match change {
            Change::Cancel => Kind::from(Plain::Cancel),
            Change::Expire => Plain::Expire.into(),
            Change::MarkPaid => Plain::MarkPaid.into(),
            Change::Fulfil => Plain::Fulfil.into(),
            Change::Extend { pay_by_ms } => Kind::ExtendToMs(pay_by_ms),
            Change::Refund { restock } => Kind::Refund(Refund { restock }),
            Change::PaymentSucceeded(report) => Kind::PaymentSucceeded(report.into()),
            Change::RefundSucceeded(report) => Kind::RefundSucceeded(report.into()),
            Change::MarkRefunded { payment_id } => Kind::MarkRefunded(MarkRefunded { payment_id }),
            Change::SetMetadata(entries) => {
                Kind::SetMetadata(Metadata { entries: entries.into_iter().collect() })
            }
        })
    }
}

impl TryFrom<proto::Change> for Change {
    type Error = Malformed;

    fn try_from(change: proto::Change) -> Result<Self, Malformed> {
        Ok(match change.kind.ok_or(Malformed("kind"))? {
            plain @ Kind::Plain(_) => match plain.plain() {
                Plain::Cancel => Self::Cancel,
                Plain::Expire => Self::Expire,
                Plain::MarkPaid => Self::MarkPaid,
                Plain::Fulfil => Self::Fulfil,
                Plain::Unspecified => return Err(Malformed("plain")),
            },
            Kind::ExtendToMs(pay_by_ms) => Self::Extend { pay_by_ms },
            Kind::Refund(Refund { restock }) => Self::Refund { restock },
            Kind::PaymentSucceeded(report) => Self::PaymentSucceeded(report.into()),
            Kind::RefundSucceeded(report) => Self::RefundSucceeded(report.into()),
            Kind::MarkRefunded(MarkRefunded { payment_id }) => Self::MarkRefunded { payment_id },
            Kind::SetMetadata(metadata) => {
                Self::SetMetadata(metadata.entries.into_iter().collect())
            }
        })
    }
}

impl From<domain::OrderChange> for proto::OrderChange {
    fn from(change: domain::OrderChange) -> Self {
        Self {
            order_id: change.order_id.0,
            change: Some(change.change.into()),
            actor: Some(match change.actor {
                domain::Actor::Buyer(buyer_key) => Actor::Buyer(buyer_key.into()),
                domain::Actor::Operator(name) => Actor::Operator(name),
                domain::Actor::Service(name) => Actor::Service(name),
            }),
            gate: change.gate.map(|domain::GateAnswer { granted, order_version }| {
                proto::GateAnswer { granted, order_version }
            }),
        }
    }
}

impl TryFrom<proto::OrderChange> for domain::OrderChange {
    type Error = Malformed;

    fn try_from(change: proto::OrderChange) -> Result<Self, Malformed> {
        Ok(Self {
            order_id: OrderId(change.order_id),
            change: required("change", change.change)?,
            actor: match change.actor.ok_or(Malformed("actor"))? {
                Actor::Buyer(holder) => domain::Actor::Buyer(required("buyer", Some(holder))?),
                Actor::Operator(name) => domain::Actor::Operator(name),
                Actor::Service(name) => domain::Actor::Service(name),
            },
            gate: change.gate.map(|proto::GateAnswer { granted, order_version }| {
                domain::GateAnswer { granted, order_version }
            }),
        })
    }
}
