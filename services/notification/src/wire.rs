//! A delivery as a message, which is how it is stored and how operators get it.

use seckill_domain::{OrderId, SaleId};
use seckill_proto::{self as proto, Malformed};

use crate::delivery::{Delivery, Notice, OrderVersion, Topic};

impl From<Delivery> for proto::Delivery {
    fn from(delivery: Delivery) -> Self {
        let (order, notice) = (delivery.notice.topic.order(), delivery.notice);
        let status = order.map_or(proto::OrderStatus::Unspecified, |order| order.status.into());
        Self {
            id: delivery.id,
            channel: notice.channel.into(),
            event: proto::Event::from(notice.event).into(),
            event_at_ms: notice.event_at_ms,
            sale_id: order.map(|order| order.sale_id.0),
            order_id: order.map(|order| order.order_id.0),
            account_id: notice.topic.account_id().map(str::to_owned),
            version: notice.topic.version(),
            status: status.into(),
            refund_due: order.map_or(0, |order| order.refund_due),
            state: delivery.state.into(),
            attempts: delivery.attempts,
            trying_since_ms: delivery.trying_since_ms,
            due_at_ms: delivery.due_at_ms,
            last_error: delivery.last_error,
            traceparent: notice.traceparent,
        }
    }
}

impl TryFrom<proto::Delivery> for Delivery {
    type Error = Malformed;

    fn try_from(stored: proto::Delivery) -> Result<Self, Malformed> {
        let (channel, event, state) =
            (stored.channel(), stored.event().try_into()?, stored.state());
        let (status, version) = (stored.status(), stored.version);
        let topic = match (stored.sale_id.zip(stored.order_id), stored.account_id) {
            (Some((sale_id, order_id)), _) => Topic::Order(OrderVersion {
                sale_id: SaleId(sale_id),
                order_id: OrderId(order_id),
                version,
                status: status.try_into()?,
                refund_due: stored.refund_due,
            }),
            (None, Some(id)) => Topic::Account { id, requested_at_ms: version },
            (None, None) => return Err(Malformed("order_id")),
        };
        let (event_at_ms, traceparent) = (stored.event_at_ms, stored.traceparent);
        Ok(Self {
            id: stored.id,
            notice: Notice { channel, event, event_at_ms, topic, traceparent },
            state,
            attempts: stored.attempts,
            trying_since_ms: stored.trying_since_ms,
            due_at_ms: stored.due_at_ms,
            last_error: stored.last_error,
        })
    }
}
