use seckill_domain::{self as domain, Money, OrderId, SaleId, VariantId};

use super::{
    malformed::{Malformed, convert_all, into_all, required},
    mirror::mirror,
};
use crate::generated as proto;

impl From<domain::Buyer> for proto::Buyer {
    fn from(domain::Buyer { kind, id, email, locale }: domain::Buyer) -> Self {
        Self { kind: proto::BuyerKind::from(kind).into(), id, email, locale }
    }
}

impl TryFrom<proto::Buyer> for domain::Buyer {
    type Error = Malformed;

    fn try_from(buyer: proto::Buyer) -> Result<Self, Malformed> {
        let kind = buyer.kind().try_into()?;
        Ok(Self { kind, id: buyer.id, email: buyer.email, locale: buyer.locale })
    }
}

impl From<domain::Reservation> for proto::Reservation {
    fn from(reservation: domain::Reservation) -> Self {
        Self {
            order_id: reservation.order_id.0,
            holder: reservation.buyer_key.into(),
            buyer: reservation.buyer.map(Into::into),
            variant_id: reservation.variant_id.0,
            quantity: reservation.quantity,
            amount: reservation.amount,
            created_at_ms: reservation.created_at_ms,
            revival: reservation.revival,
            exchange_of: reservation.exchange_of.map(Into::into),
        }
    }
}

impl TryFrom<proto::Reservation> for domain::Reservation {
    type Error = Malformed;

    fn try_from(reservation: proto::Reservation) -> Result<Self, Malformed> {
        Ok(Self {
            order_id: OrderId(reservation.order_id),
            buyer_key: required("holder", Some(reservation.holder))?,
            buyer: reservation.buyer.map(TryInto::try_into).transpose()?,
            variant_id: VariantId(reservation.variant_id),
            quantity: reservation.quantity,
            amount: reservation.amount,
            created_at_ms: reservation.created_at_ms,
            revival: reservation.revival,
            exchange_of: reservation.exchange_of.map(Into::into),
        })
    }
}

impl From<domain::Order> for proto::Order {
    fn from(order: domain::Order) -> Self {
        Self {
            id: order.id.0,
            sale_id: order.sale_id.0,
            variant_id: order.variant_id.0,
            sku: order.sku,
            item_name: order.item_name,
            variant_name: order.variant_name,
            holder: order.buyer_key.into(),
            buyer: order.buyer.map(Into::into),
            status: proto::OrderStatus::from(order.status).into(),
            version: order.version,
            quantity: order.quantity,
            amount: order.total.amount,
            currency: order.total.currency,
            created_at_ms: order.created_at_ms,
            pay_by_ms: order.pay_by_ms,
            paid_at_ms: order.paid_at_ms,
            reason: order.reason,
            refund_due: order.refund_due,
            metadata: order.metadata.into_iter().collect(),
            payments: into_all(order.payments),
            source: proto::OrderSource::from(order.source).into(),
            share: order.share,
            codes: into_all(order.codes),
            bill: order.bill.map(|bill| Box::new((*bill).into())),
            details: order.details.map(|details| Box::new((*details).into())),
        }
    }
}

impl TryFrom<proto::Order> for domain::Order {
    type Error = Malformed;

    fn try_from(order: proto::Order) -> Result<Self, Malformed> {
        Ok(Self {
            status: order.status().try_into()?,
            source: order.source().into(),
            id: OrderId(order.id),
            sale_id: SaleId(order.sale_id),
            variant_id: VariantId(order.variant_id),
            sku: order.sku,
            item_name: order.item_name,
            variant_name: order.variant_name,
            buyer_key: required("holder", Some(order.holder))?,
            buyer: order.buyer.map(TryInto::try_into).transpose()?,
            version: order.version,
            quantity: order.quantity,
            total: Money::new(order.amount, order.currency),
            created_at_ms: order.created_at_ms,
            pay_by_ms: order.pay_by_ms,
            paid_at_ms: order.paid_at_ms,
            reason: order.reason,
            refund_due: order.refund_due,
            metadata: order.metadata.into_iter().collect(),
            payments: convert_all(order.payments)?,
            share: order.share,
            codes: into_all(order.codes),
            bill: order.bill.map(|bill| Box::new((*bill).into())),
            details: order
                .details
                .map(|details| (*details).try_into().map(Box::new))
                .transpose()?,
        })
    }
}

mirror!(Code { text, redeemed_at_ms, refunded_at_ms, redeemed_by });

impl From<domain::Payment> for proto::Payment {
    fn from(payment: domain::Payment) -> Self {
        Self {
            id: payment.id,
            amount: payment.money.amount,
            currency: payment.money.currency,
            state: proto::PaymentState::from(payment.state).into(),
            provider: payment.provider.map(proto::ProviderKind::from).unwrap_or_default().into(),
            received_at_ms: payment.received_at_ms,
            changed_at_ms: payment.changed_at_ms,
            receipt: payment.receipt,
            granted: payment.granted,
            returned: payment.returned,
        }
    }
}

impl TryFrom<proto::Payment> for domain::Payment {
    type Error = Malformed;

    fn try_from(payment: proto::Payment) -> Result<Self, Malformed> {
        Ok(Self {
            state: payment.state().try_into()?,
            provider: payment.provider().try_into().ok(),
            id: payment.id,
            money: Money::new(payment.amount, payment.currency),
            received_at_ms: payment.received_at_ms,
            changed_at_ms: payment.changed_at_ms,
            receipt: payment.receipt,
            granted: payment.granted,
            returned: payment.returned,
        })
    }
}

impl From<domain::HistoryEntry> for proto::HistoryEntry {
    fn from(entry: domain::HistoryEntry) -> Self {
        let domain::HistoryEntry { version, at_ms, action, status, actor } = entry;
        Self { version, at_ms, action, status: proto::OrderStatus::from(status).into(), actor }
    }
}

impl TryFrom<proto::HistoryEntry> for domain::HistoryEntry {
    type Error = Malformed;

    fn try_from(entry: proto::HistoryEntry) -> Result<Self, Malformed> {
        let status = entry.status().try_into()?;
        let proto::HistoryEntry { version, at_ms, action, actor, .. } = entry;
        Ok(Self { version, at_ms, action, status, actor })
    }
}
