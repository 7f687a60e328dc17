//! A record of a sale's log, as far as this service reads it.

use seckill_domain::{Event, OrderId, OrderStatus, SaleId};
use seckill_proto::{self as proto, Malformed};

use crate::delivery::OrderVersion;

pub struct Record {
    pub sale_id: SaleId,
    pub number: i64,
    pub at_ms: i64,
    pub events: Vec<(Event, OrderVersion)>,
    pub traceparent: String,
}

impl TryFrom<proto::LogRecord> for Record {
    type Error = Malformed;

    fn try_from(record: proto::LogRecord) -> Result<Self, Malformed> {
        let proto::LogRecord { number, at_ms, orders, mails, traceparent, .. } = record;
        let (sale_id, mut events) = (SaleId(record.sale_id), Vec::with_capacity(orders.len()));
        for entry in orders {
            // An entry without an event only repeats a status, for the gate.
            let Ok(event) = entry.event().try_into() else { continue };
            let order = OrderVersion {
                sale_id,
                order_id: OrderId(entry.order_id),
                version: entry.version,
                status: entry.status().try_into()?,
                refund_due: entry.refund_due,
            };
            events.push((event, order));
        }
        for proto::MailEntry { announcement_id: version, recipient_ids } in mails {
            let to = |id| OrderVersion {
                sale_id,
                order_id: OrderId(id),
                version,
                status: OrderStatus::Queued,
                refund_due: 0,
            };
            events.extend(recipient_ids.into_iter().map(|id| (Event::Announcement, to(id))));
        }
        Ok(Self { sale_id, number, at_ms, events, traceparent })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn events(event: proto::Event, status: proto::OrderStatus) -> Result<usize, Malformed> {
        let entry =
            proto::OrderEntry { event: event.into(), status: status.into(), ..Default::default() };
        let record = proto::LogRecord { orders: vec![entry], ..Default::default() };
        Record::try_from(record).map(|record| record.events.len())
    }

    #[test]
    fn an_entry_without_an_event_is_left_out_and_one_without_a_status_is_malformed() {
        use proto::{Event, OrderStatus};
        assert_eq!(events(Event::Paid, OrderStatus::Paid), Ok(1));
        assert_eq!(events(Event::Unspecified, OrderStatus::Paid), Ok(0));
        assert_eq!(events(Event::Paid, OrderStatus::Unspecified), Err(Malformed("status")));
    }
}
