//! What is sent for an event, what it shows, and when it is tried again.

use std::time::Duration;

use seckill_domain::{Event, Order, OrderStatus, Terms};
use seckill_platform::clock::millis;
use seckill_proto::Channel;

use crate::delivery::OrderVersion;

const MAILED: [Event; 9] = [
    Event::Exchanged,
    Event::Shipped,
    Event::CalledOff,
    Event::Created,
    Event::Paid,
    Event::Expired,
    Event::Rejected,
    Event::Refunded,
    Event::PartlyRefunded,
];

const SHORTEST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(3600);
const GIVE_UP_AFTER: Duration = Duration::from_secs(3 * 24 * 3600);

/// Which are switched on: mail for each sale, and webhooks for the whole service.
#[derive(Clone, Copy)]
pub struct Channels {
    pub mail: bool,
    pub webhooks: bool,
}

impl Channels {
    pub fn of(terms: &Terms, has_webhook_url: bool) -> Self {
        let webhooks = terms.rehearsal.as_ref().map_or(has_webhook_url, |rehearsal| {
            rehearsal.webhook_receiver.is_some() || (rehearsal.real_webhooks && has_webhook_url)
        });
        Self { mail: terms.send_mail, webhooks }
    }
}

/// The deliveries for an event that has left an order with `status`.
pub fn called_for(
    event: Event,
    status: OrderStatus,
    channels: Channels,
) -> impl Iterator<Item = (Channel, Event)> {
    // A shop that ships on `order.paid` must hear of free orders too.
    let is_free = (event, status) == (Event::Created, OrderStatus::Paid);
    // An operator or a buyer has asked for this very mail.
    let is_announcement = event == Event::Announcement;
    [
        (is_announcement || (channels.mail && MAILED.contains(&event)))
            .then_some((Channel::Mail, event)),
        (channels.webhooks && !is_announcement).then_some((Channel::Webhook, event)),
        (channels.webhooks && is_free).then_some((Channel::Webhook, Event::Paid)),
    ]
    .into_iter()
    .flatten()
}

/// Whether the mail about an event would still be true of an order that now has `status`.
pub fn is_still_true(event: Event, status: OrderStatus) -> bool {
    match event {
        Event::Created | Event::Paid | Event::Exchanged | Event::Shipped => status.is_live(),
        Event::Expired => status == OrderStatus::Expired,
        _ => true,
    }
}

/// An order may have moved on since the event. A late webhook must still tell of the event, and
/// not of a payment or of codes that came after it.
pub fn order_as_of(mut order: Order, then: OrderVersion) -> Order {
    let OrderVersion { status, version, refund_due, .. } = then;
    let bought = order.bought_quantity();
    order
        .bill
        .iter_mut()
        .for_each(|bill| bill.refunds.retain(|refund| refund.order_version <= version));
    order.quantity += bought - order.bought_quantity();
    let order = Order { status, version, refund_due, ..order };
    match status {
        OrderStatus::Paid | OrderStatus::Fulfilled | OrderStatus::Refunded => order,
        _ => Order { paid_at_ms: None, codes: Vec::new(), ..order },
    }
}

/// How long a delivery that has been tried for `age_ms` waits now; `None` gives it up. `jitter` is
/// from 0 to 1.
///
/// It waits from a sixth to a quarter of its age. So the waits grow exponentially, and once a
/// server is back, everything arrives within a quarter of the time that it was away.
pub fn retry_wait_ms(age_ms: i64, jitter: f64) -> Option<i64> {
    let (least, most) = (age_ms / 6, age_ms / 4);
    let wait_ms = least + ((most - least) as f64 * jitter) as i64;
    (age_ms < millis(GIVE_UP_AFTER))
        .then(|| wait_ms.clamp(millis(SHORTEST_WAIT), millis(LONGEST_WAIT)))
}

#[cfg(test)]
mod tests {
    use seckill_domain::{Code, OrderId, Rehearsal, SaleId};
    use seckill_proto::Channel::{Mail, Webhook};

    use super::*;

    fn sent(
        event: Event,
        status: OrderStatus,
        mail: bool,
        webhooks: bool,
    ) -> Vec<(Channel, Event)> {
        called_for(event, status, Channels { mail, webhooks }).collect()
    }

    #[test]
    fn the_shop_hears_of_every_event_and_the_buyer_of_five() {
        use Event::*;
        for event in [Created, Paid, Expired, Rejected, Refunded] {
            assert_eq!(
                sent(event, OrderStatus::Unpaid, true, true),
                [(Mail, event), (Webhook, event)]
            );
        }
        for event in [Cancelled, Fulfilled, RefundDue] {
            assert_eq!(sent(event, OrderStatus::Paid, true, true), [(Webhook, event)]);
        }
    }

    #[test]
    fn a_free_order_is_reported_as_paid_too_and_a_channel_that_is_off_gets_nothing() {
        let free = |mail, webhooks| sent(Event::Created, OrderStatus::Paid, mail, webhooks);
        assert_eq!(free(false, true), [(Webhook, Event::Created), (Webhook, Event::Paid)]);
        assert_eq!(free(true, false), [(Mail, Event::Created)]);
        assert_eq!(free(false, false), []);
    }

    #[test]
    fn a_rehearsal_sends_webhooks_only_where_it_is_asked_to() {
        let sends = |rehearsal: Option<Rehearsal>| {
            let terms = Terms { rehearsal, ..Terms::default() };
            [false, true].map(|has_url| Channels::of(&terms, has_url).webhooks)
        };
        let silent = Rehearsal::default();
        assert_eq!(sends(None), [false, true]);
        assert_eq!(sends(Some(Rehearsal { real_webhooks: true, ..silent.clone() })), [false, true]);
        let stand_in = Rehearsal { webhook_receiver: Some("a:1".into()), ..silent.clone() };
        assert_eq!(sends(Some(stand_in)), [true, true]);
        assert_eq!(sends(Some(silent)), [false, false]);
    }

    #[test]
    fn a_mail_is_dropped_once_the_order_says_otherwise() {
        use OrderStatus::*;
        let true_of = |event| {
            let statuses = [Unpaid, Paid, Fulfilled, Cancelled, Expired, Refunded].into_iter();
            statuses.filter(|status| is_still_true(event, *status)).collect::<Vec<_>>()
        };
        assert_eq!(true_of(Event::Created), [Unpaid, Paid, Fulfilled]);
        assert_eq!(true_of(Event::Expired), [Expired]);
        assert!(is_still_true(Event::Paid, Fulfilled) && !is_still_true(Event::Paid, Refunded));
        assert!(is_still_true(Event::Refunded, Refunded));
    }

    #[test]
    fn a_late_delivery_shows_no_payment_and_no_code_that_came_after_its_event() {
        let now = Order {
            status: OrderStatus::Refunded,
            version: 3,
            refund_due: 500,
            paid_at_ms: Some(70),
            codes: vec![Code { text: "AB-CD".into(), ..Code::default() }],
            ..Order::default()
        };
        let as_of = |status, version| {
            let (sale_id, order_id) = (SaleId(1), OrderId(2));
            let then = OrderVersion { sale_id, order_id, version, status, refund_due: 0 };
            let order = order_as_of(now.clone(), then);
            assert_eq!((order.status, order.version, order.refund_due), (status, version, 0));
            (order.paid_at_ms, order.codes.len())
        };
        assert_eq!(as_of(OrderStatus::Unpaid, 1), (None, 0));
        assert_eq!(as_of(OrderStatus::Paid, 2), (Some(70), 1));
    }

    #[test]
    fn waits_grow_from_a_second_to_an_hour_and_end_after_three_days() {
        let waits_at = |age_ms| [0.0, 1.0].map(|jitter| retry_wait_ms(age_ms, jitter));
        assert_eq!(waits_at(0), [Some(1_000); 2]);
        assert_eq!(waits_at(-60_000), [Some(1_000); 2], "a clock that was set back");
        assert_eq!(waits_at(60_000), [Some(10_000), Some(15_000)]);
        assert_eq!(waits_at(259_199_999), [Some(3_600_000); 2]);
        assert_eq!(waits_at(259_200_000), [None; 2]);
    }
}
