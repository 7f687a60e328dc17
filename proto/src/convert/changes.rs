use seckill_domain::{self as domain, Change, Money, OrderId, PaymentReport};

use super::{
    malformed::{Malformed, required},
    mirror::mirror,
};
use crate::generated::{
    self as proto,
    change::{Kind, MarkRefunded, Metadata, Plain, Refund, Report},
    order_change::Actor,
};

mirror!(Exchange { restock, claimed } ids { variant_id } optional { claim_id });
mirror!(NewSession { origin, is_mobile } enums { provider: ProviderKind });
mirror!(RefundRequest { amount, quantity, codes, restock, reason, reference });
mirror!(SessionUpdate { number, id, url, expires_at_ms, error } enums { state: SessionState });
mirror!(TransferUpdate { payment_id, number, id, amount, currency, attempt, error } enums { state: TransferState });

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
            Change::CallOff => Plain::CallOff.into(),
            Change::Exchange(exchange) => Kind::Exchange((*exchange).into()),
            Change::Ship(shipment) => Kind::Ship((*shipment).into()),
            Change::AwaitProvider => Plain::AwaitProvider.into(),
            Change::RetryRefund => Plain::RetryRefund.into(),
            Change::ProviderOutage => Plain::ProviderOutage.into(),
            Change::SetDetails(checked) => Kind::SetDetails(proto::CheckedDetails {
                details: Some(checked.details.into()),
                shipping_amount: checked.shipping_amount,
            }),
            Change::BeginPayment(session) => {
                Kind::BeginPayment(proto::BeginPayment { session: session.map(Into::into) })
            }
            Change::GrantRefund(request) => Kind::GrantRefund((*request).into()),
            Change::ProviderPayment(paid) => Kind::ProviderPayment(proto::ProviderPayment {
                provider: proto::ProviderKind::from(paid.provider).into(),
                session: paid.session,
                report: Some(paid.report.into()),
            }),
            Change::SessionUpdate(update) => Kind::SessionUpdate((*update).into()),
            Change::TransferUpdate(update) => Kind::TransferUpdate((*update).into()),
            Change::DisputeUpdate(dispute) => Kind::DisputeUpdate((*dispute).into()),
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
                Plain::CallOff => Self::CallOff,
                Plain::AwaitProvider => Self::AwaitProvider,
                Plain::RetryRefund => Self::RetryRefund,
                Plain::ProviderOutage => Self::ProviderOutage,
                Plain::Unspecified => return Err(Malformed("plain")),
            },
            Kind::SetDetails(checked) => Self::SetDetails(Box::new(domain::CheckedDetails {
                details: required("details", checked.details)?,
                shipping_amount: checked.shipping_amount,
            })),
            Kind::BeginPayment(begin) => Self::BeginPayment(begin.session.map(Into::into)),
            Kind::GrantRefund(request) => Self::GrantRefund(Box::new(request.into())),
            Kind::ProviderPayment(paid) => {
                Self::ProviderPayment(Box::new(domain::ProviderPayment {
                    provider: paid.provider().try_into()?,
                    session: paid.session,
                    report: required("report", paid.report)?,
                }))
            }
            Kind::SessionUpdate(update) => Self::SessionUpdate(Box::new(update.into())),
            Kind::TransferUpdate(update) => Self::TransferUpdate(Box::new(update.into())),
            Kind::DisputeUpdate(dispute) => Self::DisputeUpdate(Box::new(dispute.into())),
            Kind::Exchange(exchange) => Self::Exchange(Box::new(exchange.into())),
            Kind::Ship(shipment) => Self::Ship(Box::new(shipment.into())),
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
