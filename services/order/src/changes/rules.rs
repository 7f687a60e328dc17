//! The state machine.
//!
//! ```text
//! unpaid ─► paid ─► fulfilled
//!   │        └───────┴─► refunded
//!   ├─► cancelled
//!   └─► expired ─► paid, if the order can be revived
//! ```

use seckill_proto::{
    Event, Named, Order,
    OrderStatus::{self, Cancelled, Expired, Fulfilled, Paid, Refunded, Unpaid},
    Payment, PaymentState,
    change::{Kind, Plain, Report},
};

use crate::{
    catalog::rules::{MAX_AMOUNT, MAX_PAY_WITHIN_SECS},
    error::{Error, Result},
    require::{require, require_in},
};

const MAX_PAYMENT_ID_BYTES: usize = 255;
const MAX_PAYMENTS_PER_ORDER: usize = 100;
const MAX_METADATA_BYTES: usize = 4_096;
const MAX_METADATA_ENTRIES: usize = 100;
/// Each edit adds to the history for good.
const MAX_VERSION_TO_EDIT: i64 = 500;
/// Payments that an operator enters are named after their order.
const BY_HAND: &str = "by-hand-";

#[derive(Debug, Default, PartialEq)]
pub struct Effect {
    pub events: Vec<Event>,
    /// The units leave the stock, instead of going back on sale.
    pub write_off: bool,
}

impl From<Event> for Effect {
    fn from(event: Event) -> Self {
        Self { events: vec![event], write_off: false }
    }
}

/// Whether the change would pay for an expired order, if its units can be had again.
pub fn would_revive(order: &Order, change: &Kind) -> bool {
    order.status() == Expired
        && match change {
            Kind::PaymentSucceeded(report) => is_exact(order, report) && !knows(order, report),
            other => other.plain() == Plain::MarkPaid,
        }
}

/// Leaves the order as it is if the change has been made already. After an error, discard it.
pub fn apply(order: &mut Order, change: &Kind, now_ms: i64, can_revive: bool) -> Result<Effect> {
    let is_payable = order.status() == Unpaid || (order.status() == Expired && can_revive);
    let effect = match (change, change.plain(), order.status()) {
        (_, Plain::Cancel, Unpaid) => enter(order, Cancelled, Event::Cancelled),
        (_, Plain::Expire, Unpaid) => enter(order, Expired, Event::Expired),
        (_, Plain::Fulfil, Paid) => enter(order, Fulfilled, Event::Fulfilled),
        (_, Plain::MarkPaid, _) if is_payable => {
            let (payment_id, amount) = (format!("{BY_HAND}{}", order.id), order.amount);
            let report = Report { payment_id, amount, currency: order.currency.clone() };
            record_payment(order, &report, true, now_ms)
        }
        (_, Plain::Cancel, Cancelled)
        | (_, Plain::Fulfil, Fulfilled)
        | (_, Plain::MarkPaid, Paid)
        | (Kind::Refund(_), _, Refunded) => Effect::default(),

        (Kind::ExtendToMs(pay_by_ms), _, Unpaid) => extend(order, *pay_by_ms, now_ms)?,
        (Kind::Refund(request), _, Paid | Fulfilled) => refund(order, request.restock, now_ms),
        (Kind::PaymentSucceeded(report), ..) if knows(order, report) => Effect::default(),
        (Kind::PaymentSucceeded(report), ..) => {
            check_new_payment(order, report)?;
            record_payment(order, report, is_payable && is_exact(order, report), now_ms)
        }
        (Kind::RefundSucceeded(report), ..) => settle_reported(order, report, now_ms)?,
        (Kind::MarkRefunded(request), ..) => {
            settle_by_hand(order, request.payment_id.as_deref(), now_ms)?
        }
        (Kind::SetMetadata(metadata), _, Unpaid | Paid) => {
            order.metadata = metadata.entries.clone();
            check_metadata(order)?;
            Effect::default()
        }
        (_, Plain::MarkPaid, Expired) => {
            return Err(wrong_status(
                "the order has expired, and its units are gone or its buyer has another",
            ));
        }
        (.., status) => {
            return Err(wrong_status(format!(
                "cannot {}: the order is {}",
                change.name().replace('_', " "),
                status.name()
            )));
        }
    };
    let owed = order.payments.iter().filter(|payment| payment.state() == PaymentState::RefundDue);
    order.refund_due = owed.map(|payment| payment.amount).sum();
    Ok(effect)
}

fn wrong_status(detail: impl Into<String>) -> Error {
    Error::conflict("wrong_status", detail)
}

fn enter(order: &mut Order, status: OrderStatus, event: Event) -> Effect {
    order.set_status(status);
    event.into()
}

fn knows(order: &Order, report: &Report) -> bool {
    order.payments.iter().any(|payment| payment.id == report.payment_id)
}

fn is_exact(order: &Order, report: &Report) -> bool {
    report.amount == order.amount && report.currency.eq_ignore_ascii_case(&order.currency)
}

fn extend(order: &mut Order, pay_by_ms: i64, now_ms: i64) -> Result<Effect> {
    require(pay_by_ms >= order.pay_by_ms(), || {
        "pay_by: must not be before the present deadline".into()
    })?;
    require(pay_by_ms <= now_ms + MAX_PAY_WITHIN_SECS * 1000, || {
        "pay_by: must be within 90 days".into()
    })?;
    order.pay_by_ms = Some(pay_by_ms);
    Ok(Effect::default())
}

fn check_new_payment(order: &Order, report: &Report) -> Result<()> {
    let id = &report.payment_id;
    require((1..=MAX_PAYMENT_ID_BYTES).contains(&id.len()) && !id.starts_with(BY_HAND), || {
        format!(
            "payment_id: must have 1 to {MAX_PAYMENT_ID_BYTES} bytes, and not start with {BY_HAND}"
        )
    })?;
    require_in("amount", report.amount, 0..=MAX_AMOUNT)?;
    let is_code = report.currency.len() == 3
        && report.currency.bytes().all(|byte| byte.is_ascii_alphabetic());
    require(is_code, || "currency: must be a code of three letters".into())?;
    require(order.payments.len() < MAX_PAYMENTS_PER_ORDER, || {
        format!("order_id: the order has {MAX_PAYMENTS_PER_ORDER} payments already")
    })
}

/// Money that cannot be applied is owed back; it is never turned away.
fn record_payment(order: &mut Order, report: &Report, applies: bool, now_ms: i64) -> Effect {
    order.payments.push(Payment {
        id: report.payment_id.clone(),
        amount: report.amount,
        currency: report.currency.to_ascii_uppercase(),
        state: if applies { PaymentState::Applied } else { PaymentState::RefundDue }.into(),
        received_at_ms: now_ms,
        changed_at_ms: now_ms,
    });
    if !applies {
        return Event::RefundDue.into();
    }
    order.paid_at_ms = Some(now_ms);
    enter(order, Paid, Event::Paid)
}

fn set_state(payment: &mut Payment, state: PaymentState, now_ms: i64) {
    if payment.state() != state {
        payment.set_state(state);
        payment.changed_at_ms = now_ms;
    }
}

fn refund(order: &mut Order, restock: Option<bool>, now_ms: i64) -> Effect {
    let write_off = !restock.unwrap_or(order.status() == Paid);
    let mut effect = Effect { write_off, ..enter(order, Refunded, Event::Refunded) };
    if let Some(applied) =
        order.payments.iter_mut().find(|each| each.state() == PaymentState::Applied)
    {
        set_state(applied, PaymentState::RefundDue, now_ms);
        effect.events.push(Event::RefundDue);
    }
    effect
}

/// If the shop has paid back the payment that paid for the order, the order is refunded with it.
fn settle_reported(order: &mut Order, report: &Report, now_ms: i64) -> Result<Effect> {
    let payment = order.payments.iter_mut().find(|payment| payment.id == report.payment_id);
    let payment = payment.ok_or(Error::NotFound("payment"))?;
    require(
        report.amount >= payment.amount && report.currency.eq_ignore_ascii_case(&payment.currency),
        || {
            format!(
                "amount: a refund settles the whole payment, of {} {}",
                payment.amount, payment.currency
            )
        },
    )?;
    let was_applied = payment.state() == PaymentState::Applied;
    set_state(payment, PaymentState::Refunded, now_ms);
    Ok(if was_applied { refund(order, None, now_ms) } else { Effect::default() })
}

fn settle_by_hand(order: &mut Order, payment_id: Option<&str>, now_ms: i64) -> Result<Effect> {
    let mut owed = order.payments.iter_mut().filter(|payment| {
        payment.state() != PaymentState::Applied && payment_id.is_none_or(|id| id == payment.id)
    });
    let first =
        owed.next().ok_or_else(|| wrong_status("no such payment of this order is owed back"))?;
    [first]
        .into_iter()
        .chain(owed)
        .for_each(|payment| set_state(payment, PaymentState::Refunded, now_ms));
    Ok(Effect::default())
}

fn check_metadata(order: &Order) -> Result<()> {
    require(order.version < MAX_VERSION_TO_EDIT, || {
        "metadata: the order has been changed too often".into()
    })?;
    let bytes: usize = order.metadata.iter().map(|(key, value)| key.len() + value.len()).sum();
    require(bytes <= MAX_METADATA_BYTES && order.metadata.len() <= MAX_METADATA_ENTRIES, || {
        format!(
            "metadata: must have at most {MAX_METADATA_ENTRIES} entries and {MAX_METADATA_BYTES} bytes"
        )
    })
}

#[cfg(test)]
mod tests {
    use seckill_proto::{OrderStatus::Rejected, change::Refund};

    use super::*;

    #[test]
    fn metadata_is_fixed_once_an_order_is_closed_or_much_edited() {
        for (status, version, is_allowed) in
            [(Paid, 499, true), (Paid, 500, false), (Fulfilled, 3, false)]
        {
            let mut order = Order { status: status.into(), version, ..Order::default() };
            assert_eq!(
                apply(&mut order, &Kind::SetMetadata(Default::default()), 0, false).is_ok(),
                is_allowed
            );
        }
    }

    #[test]
    fn only_the_diagrams_transitions_exist() {
        let report = Report { payment_id: "p".into(), amount: 5, currency: "usd".into() };
        let changes = [
            Plain::Cancel.into(),
            Plain::Expire.into(),
            Plain::MarkPaid.into(),
            Plain::Fulfil.into(),
            Kind::Refund(Refund::default()),
            Kind::ExtendToMs(9),
            Kind::PaymentSucceeded(report),
        ];
        let outcomes = |status: OrderStatus, can_revive| {
            let outcome = |change| {
                let mut order = Order {
                    status: status.into(),
                    amount: 5,
                    currency: "USD".into(),
                    ..Order::default()
                };
                let applied = apply(&mut order, change, 0, can_revive);
                applied.map_or("-".into(), |_| {
                    format!(
                        "{}{}",
                        order.status().name(),
                        "!".repeat(order.refund_due as usize / 5)
                    )
                })
            };
            changes.iter().map(outcome).collect::<Vec<_>>().join(" ")
        };
        // `!` marks money that is owed back.
        assert_eq!(outcomes(Unpaid, false), "cancelled expired paid - - unpaid paid");
        assert_eq!(outcomes(Paid, true), "- - paid fulfilled refunded - paid!");
        assert_eq!(outcomes(Fulfilled, true), "- - - fulfilled refunded - fulfilled!");
        assert_eq!(outcomes(Cancelled, true), "cancelled - - - - - cancelled!");
        assert_eq!(outcomes(Expired, true), "- - paid - - - paid");
        assert_eq!(outcomes(Expired, false), "- - - - - - expired!");
        assert_eq!(outcomes(Refunded, true), "- - - - refunded - refunded!");
        assert_eq!(outcomes(Rejected, true), "- - - - - - rejected!");
    }
}
