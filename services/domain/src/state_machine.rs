//! The state machine.
//!
//! ```text
//! unpaid ─► paid ─► fulfilled
//!   │        └───────┴─► refunded
//!   ├─► cancelled
//!   └─► expired ─► paid, if the order can be revived
//! ```

use crate::{
    bill::{NO_BILL, ProviderKind},
    billing,
    change::{Change, Effect, PaymentReport, RefundRequest},
    exchange, fulfilment,
    limits::{MAX_AMOUNT, MAX_PAY_WITHIN_SECS},
    money::Money,
    order::{
        Event, Order,
        OrderStatus::{self, Cancelled, Expired, Fulfilled, Paid, Refunded, Unpaid},
        Payment, PaymentState,
    },
    refunds,
    refusal::Refusal,
    require::{require, require_in},
    sessions, transfers,
};

const MAX_PAYMENT_ID_BYTES: usize = 255;
const MAX_PAYMENTS_PER_ORDER: usize = 100;
const MAX_METADATA_BYTES: usize = 4_096;
const MAX_METADATA_ENTRIES: usize = 100;
/// Each edit adds to the history for good.
const MAX_VERSION_TO_EDIT: i64 = 500;
/// The `reason` of an order that a call-off has ended.
pub const CALLED_OFF: &str = "called_off";
/// Payments that an operator enters are named after their order.
const BY_HAND: &str = "by-hand-";

/// Whether the change would pay for an expired order, if its units can be had again.
pub fn would_revive(order: &Order, change: &Change) -> bool {
    order.status == Expired
        && match change.payment() {
            Some(report) => is_exact(order, report) && !knows(order, report),
            None => *change == Change::MarkPaid,
        }
}

/// Whether making the change would do anything. `order` has its payments.
pub fn would_change(order: &Order, change: &Change, now_ms: i64) -> Result<bool, Refusal> {
    let mut changed = order.clone();
    apply(&mut changed, change, now_ms, false).map(|_| changed != *order)
}

/// Leaves the order as it is if the change has been made already. After a refusal, discard it.
pub fn apply(
    order: &mut Order,
    change: &Change,
    now_ms: i64,
    can_revive: bool,
) -> Result<Effect, Refusal> {
    let owed_before = order.refund_due;
    let mut effect = step(order, change, now_ms, can_revive)?;
    transfers::balance(order, now_ms);
    order.bill.take_if(|bill| **bill == NO_BILL);
    let is_granted =
        matches!(change, Change::Refund { .. } | Change::GrantRefund(_) | Change::CallOff);
    if is_granted && !effect.events.is_empty() && order.refund_due > owed_before {
        effect.events.push(Event::RefundDue);
    }
    Ok(effect)
}

fn step(
    order: &mut Order,
    change: &Change,
    now_ms: i64,
    can_revive: bool,
) -> Result<Effect, Refusal> {
    let is_payable = order.status == Unpaid || (order.status == Expired && can_revive);
    let quietly = |()| Effect::default();
    Ok(match (change, order.status) {
        (Change::Cancel, Unpaid) => enter(order, Cancelled, Event::Cancelled),
        (Change::Expire, Unpaid) => enter(order, Expired, Event::Expired),
        (Change::Fulfil, Paid) => enter(order, Fulfilled, Event::Fulfilled),
        (Change::Ship(shipment), Paid | Fulfilled) => fulfilment::ship(order, shipment)?,
        (Change::Exchange(to), Unpaid | Paid | Fulfilled) => exchange::apply(order, to, now_ms),
        (Change::CallOff, Unpaid | Paid | Fulfilled) => call_off(order, now_ms)?,
        (Change::MarkPaid, _) if is_payable => {
            let payment_id = format!("{BY_HAND}{}", order.id);
            let report = PaymentReport { payment_id, money: order.total.clone() };
            record_payment(order, &report, None, true, now_ms)
        }
        (Change::Cancel, Cancelled) | (Change::Fulfil, Fulfilled) | (Change::MarkPaid, Paid) => {
            Effect::default()
        }
        (Change::Extend { pay_by_ms }, Unpaid) => extend(order, *pay_by_ms, now_ms)?,
        (Change::SetMetadata(metadata), Unpaid | Paid) => {
            order.metadata = metadata.clone();
            check_metadata(order).map(quietly)?
        }
        (Change::SetDetails(details), Unpaid | Paid) => {
            require_editable(order, "address")?;
            billing::set_details(order, details, now_ms)?
        }

        (Change::BeginPayment(session), Unpaid) => {
            sessions::begin(order, session.as_ref(), now_ms).map(quietly)?
        }
        (Change::SessionUpdate(update), _) => sessions::update(order, update, now_ms),
        (Change::AwaitProvider, Unpaid) => {
            sessions::await_provider(order, now_ms);
            Effect::default()
        }
        (Change::ProviderOutage, _) => {
            sessions::note_outage(order, now_ms);
            Effect::default()
        }
        (Change::PaymentSucceeded(report), _) => {
            take_payment(order, report, None, is_payable, now_ms)?
        }
        (Change::ProviderPayment(paid), _) => {
            sessions::note_paid(order, paid.session);
            take_payment(order, &paid.report, Some(paid.provider), is_payable, now_ms)?
        }

        (Change::Refund { restock }, Paid | Fulfilled | Refunded) => refunds::grant(
            order,
            &RefundRequest { restock: *restock, ..Default::default() },
            now_ms,
        )?,
        (Change::GrantRefund(request), Paid | Fulfilled | Refunded) => {
            refunds::grant(order, request, now_ms)?
        }
        (Change::RefundSucceeded(report), _) => transfers::settle_reported(order, report, now_ms)?,
        (Change::MarkRefunded { payment_id }, _) => {
            transfers::settle_by_hand(order, payment_id.as_deref(), now_ms).map(quietly)?
        }
        (Change::RetryRefund, _) => transfers::retry(order).map(quietly)?,
        (Change::TransferUpdate(update), _) => transfers::update(order, update, now_ms)?,
        (Change::DisputeUpdate(dispute), _) => transfers::update_dispute(order, dispute, now_ms)?,

        (Change::MarkPaid, Expired) => {
            let detail = "the order has expired, and its units are gone or its buyer has another";
            return Err(Refusal::wrong_status(detail));
        }
        (_, status) => {
            let action = change.name().replace("begin_payment", "pay").replace('_', " ");
            return Err(Refusal::wrong_status(format!(
                "cannot {action}: the order is {}",
                status.name()
            )));
        }
    })
}

fn enter(order: &mut Order, status: OrderStatus, event: Event) -> Effect {
    order.status = status;
    event.into()
}

fn call_off(order: &mut Order, now_ms: i64) -> Result<Effect, Refusal> {
    let mut effect = match order.status {
        Unpaid => enter(order, Cancelled, Event::Cancelled),
        _ => refunds::grant(order, &RefundRequest::default(), now_ms)?,
    };
    effect.events.push(Event::CalledOff);
    order.reason = Some(CALLED_OFF.into());
    Ok(effect)
}

fn knows(order: &Order, report: &PaymentReport) -> bool {
    order.payment(&report.payment_id).is_some()
}

fn is_exact(order: &Order, report: &PaymentReport) -> bool {
    report.money.amount == order.total.amount && report.money.has_currency_of(&order.total)
}

fn extend(order: &mut Order, pay_by_ms: i64, now_ms: i64) -> Result<Effect, Refusal> {
    require(pay_by_ms >= order.pay_by_ms.unwrap_or(0), || {
        "pay_by: must not be before the present deadline".into()
    })?;
    require(pay_by_ms <= now_ms + MAX_PAY_WITHIN_SECS * 1000, || {
        "pay_by: must be within 90 days".into()
    })?;
    if order.pay_by_ms.replace(pay_by_ms) != Some(pay_by_ms)
        && let Some(bill) = &mut order.bill
    {
        (bill.is_lapsing, bill.overdue_since_ms) = (false, None);
    }
    Ok(Effect::default())
}

fn check_new_payment(order: &Order, report: &PaymentReport) -> Result<(), Refusal> {
    let id = &report.payment_id;
    require((1..=MAX_PAYMENT_ID_BYTES).contains(&id.len()) && !id.starts_with(BY_HAND), || {
        format!(
            "payment_id: must have 1 to {MAX_PAYMENT_ID_BYTES} bytes, and not start with {BY_HAND}"
        )
    })?;
    require_in("amount", report.money.amount, 0..=MAX_AMOUNT)?;
    let is_code = report.money.currency.len() == 3
        && report.money.currency.bytes().all(|byte| byte.is_ascii_alphabetic());
    require(is_code, || "currency: must be a code of three letters".into())?;
    require(order.payments.len() < MAX_PAYMENTS_PER_ORDER, || {
        format!("order_id: the order has {MAX_PAYMENTS_PER_ORDER} payments already")
    })
}

/// Money that cannot be applied is owed back; it is never turned away.
fn take_payment(
    order: &mut Order,
    report: &PaymentReport,
    provider: Option<ProviderKind>,
    is_payable: bool,
    now_ms: i64,
) -> Result<Effect, Refusal> {
    if knows(order, report) {
        return Ok(Effect::default());
    }
    check_new_payment(order, report)?;
    Ok(record_payment(order, report, provider, is_payable && is_exact(order, report), now_ms))
}

fn record_payment(
    order: &mut Order,
    report: &PaymentReport,
    provider: Option<ProviderKind>,
    applies: bool,
    now_ms: i64,
) -> Effect {
    order.payments.push(Payment {
        id: report.payment_id.clone(),
        money: Money::new(report.money.amount, report.money.currency.to_ascii_uppercase()),
        state: if applies { PaymentState::Applied } else { PaymentState::RefundDue },
        received_at_ms: now_ms,
        changed_at_ms: now_ms,
        provider,
        receipt: None,
        granted: 0,
        returned: 0,
    });
    if !applies {
        return Event::RefundDue.into();
    }
    order.paid_at_ms = Some(now_ms);
    enter(order, Paid, Event::Paid)
}

fn require_editable(order: &Order, field: &str) -> Result<(), Refusal> {
    require(order.version < MAX_VERSION_TO_EDIT, || {
        format!("{field}: the order has been changed too often")
    })
}

fn check_metadata(order: &Order) -> Result<(), Refusal> {
    require_editable(order, "metadata")?;
    let bytes: usize = order.metadata.iter().map(|(key, value)| key.len() + value.len()).sum();
    require(bytes <= MAX_METADATA_BYTES && order.metadata.len() <= MAX_METADATA_ENTRIES, || {
        format!(
            "metadata: must have at most {MAX_METADATA_ENTRIES} entries and {MAX_METADATA_BYTES} bytes"
        )
    })
}

#[cfg(test)]
mod tests {
    use super::{
        Change::{MarkPaid, MarkRefunded, PaymentSucceeded, RefundSucceeded},
        OrderStatus::Rejected,
        *,
    };
    use crate::ids::OrderId;

    const NOW_MS: i64 = 7;
    const REFUND: Change = Change::Refund { restock: None };

    fn order(status: OrderStatus) -> Order {
        Order {
            id: OrderId(42),
            status,
            quantity: 1,
            total: Money::new(5, "USD"),
            ..Order::default()
        }
    }

    fn report(id: &str, amount: i64, currency: &str) -> PaymentReport {
        PaymentReport { payment_id: id.into(), money: Money::new(amount, currency) }
    }

    fn payment(id: &str, amount: i64, currency: &str) -> Change {
        PaymentSucceeded(report(id, amount, currency))
    }

    fn make(order: &mut Order, change: Change) -> Effect {
        apply(order, &change, NOW_MS, false).unwrap()
    }

    fn refusal(order: &Order, change: Change) -> Refusal {
        apply(&mut order.clone(), &change, NOW_MS, false).unwrap_err()
    }

    fn paid_order() -> Order {
        let mut order = order(Unpaid);
        make(&mut order, payment("good", 5, "USD"));
        order
    }

    fn states(order: &Order) -> Vec<&str> {
        order.payments.iter().map(|payment| payment.state.name()).collect()
    }

    #[test]
    fn only_the_diagrams_transitions_exist() {
        let changes = [
            Change::Cancel,
            Change::Expire,
            MarkPaid,
            Change::Fulfil,
            REFUND,
            Change::Extend { pay_by_ms: 9 },
            payment("p", 5, "usd"),
        ];
        let outcomes = |status: OrderStatus, can_revive| {
            let outcome = |change| {
                let mut order = order(status);
                let applied = apply(&mut order, change, 0, can_revive);
                let owed = "!".repeat(order.refund_due as usize / 5);
                applied.map_or("-".into(), |_| format!("{}{owed}", order.status.name()))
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

    #[test]
    fn only_the_first_exact_payment_is_applied_and_the_rest_is_owed_back() {
        let mut order = order(Unpaid);
        for (change, event, status, refund_due) in [
            (payment("short", 1, "USD"), Event::RefundDue, Unpaid, 1),
            // Another currency is owed too, but is not added.
            (payment("euros", 5, "eur"), Event::RefundDue, Unpaid, 1),
            (payment("good", 5, "usd"), Event::Paid, Paid, 1),
            // Ids are compared exactly.
            (payment("GOOD ", 5, "USD"), Event::RefundDue, Paid, 6),
        ] {
            assert_eq!(make(&mut order, change), event.into());
            assert_eq!((order.status, order.refund_due), (status, refund_due));
        }
        assert_eq!(states(&order), ["refund_due", "refund_due", "applied", "refund_due"]);
        assert_eq!(order.payments[1].money, Money::new(5, "EUR"));
        assert_eq!(order.paid_at_ms, Some(NOW_MS));
    }

    #[test]
    fn a_report_that_comes_again_changes_nothing_even_after_a_refund() {
        let (paid, refunded) =
            (payment("good", 5, "USD"), RefundSucceeded(report("good", 5, "USD")));
        let mut order = paid_order();
        make(&mut order, refunded.clone());
        let settled = order.clone();
        for replay in [paid, refunded] {
            assert_eq!(apply(&mut order, &replay, NOW_MS + 1, true), Ok(Effect::default()));
            assert_eq!(order, settled);
        }
    }

    #[test]
    fn a_malformed_payment_is_refused_with_its_field() {
        let mut order = order(Unpaid);
        for (change, field) in [
            (payment("", 5, "USD"), "payment_id:"),
            (payment(&"p".repeat(256), 5, "USD"), "payment_id:"),
            (payment("by-hand-42", 5, "USD"), "payment_id:"),
            (payment("p", -1, "USD"), "amount:"),
            (payment("p", MAX_AMOUNT + 1, "USD"), "amount:"),
            (payment("p", 5, "dollars"), "currency:"),
            (payment("p", 5, "US$"), "currency:"),
        ] {
            let refusal = refusal(&order, change);
            assert!(
                matches!(&refusal, Refusal::Invalid(text) if text.starts_with(field)),
                "{refusal}"
            );
        }
        for number in 0..100 {
            make(&mut order, payment(&number.to_string(), 1, "USD"));
        }
        assert!(refusal(&order, payment("p", 5, "USD")).to_string().starts_with("order_id:"));
    }

    #[test]
    fn only_a_new_exact_payment_or_an_operator_would_revive_an_expired_order() {
        let mut expired = order(Expired);
        make(&mut expired, payment("owed", 5, "USD"));
        let changes = [
            MarkPaid,
            payment("p", 5, "usd"),
            payment("p", 4, "USD"),
            payment("owed", 5, "USD"),
            REFUND,
        ];
        let revives = changes.map(|change| would_revive(&expired, &change));
        assert_eq!(revives, [true, true, false, false, false]);
        assert!(!would_revive(&order(Cancelled), &MarkPaid));
    }

    #[test]
    fn a_refund_owes_the_payment_back_and_restocks_unless_the_order_was_fulfilled() {
        for (status, restock, write_off) in [
            (Paid, None, 0),
            (Paid, Some(false), 1),
            (Fulfilled, None, 1),
            (Fulfilled, Some(true), 0),
        ] {
            let mut order = Order { status, ..paid_order() };
            let events = vec![Event::Refunded, Event::RefundDue];
            assert_eq!(make(&mut order, Change::Refund { restock }), Effect { events, write_off });
            assert_eq!((order.refund_due, states(&order)), (5, vec!["refund_due"]));
        }
        assert_eq!(make(&mut order(Paid), REFUND), Event::Refunded.into(), "nothing was paid");
    }

    #[test]
    fn a_reported_refund_settles_a_whole_payment_and_with_the_applied_one_the_order() {
        let mut order = paid_order();
        make(&mut order, payment("twice", 5, "USD"));
        for (report, code) in [
            (report("unknown", 5, "USD"), "not_found"),
            (report("twice", 4, "USD"), "invalid_request"),
            (report("twice", 5, "EUR"), "invalid_request"),
        ] {
            assert_eq!(refusal(&order, RefundSucceeded(report)).code(), code);
        }
        assert_eq!(make(&mut order, RefundSucceeded(report("twice", 5, "usd"))), Effect::default());
        assert_eq!((order.status, order.refund_due), (Paid, 0));
        assert_eq!(
            make(&mut order, RefundSucceeded(report("good", 5, "USD"))),
            Event::Refunded.into()
        );
        assert_eq!((order.status, states(&order)), (Refunded, vec!["refunded"; 2]));
    }

    #[test]
    fn an_operator_settles_one_payment_or_all_but_never_the_applied_one() {
        let mark_refunded = |id: Option<&str>| MarkRefunded { payment_id: id.map(Into::into) };
        let mut order = order(Unpaid);
        make(&mut order, MarkPaid);
        assert_eq!(order.payments[0].id, "by-hand-42");
        assert_eq!(refusal(&order, mark_refunded(None)).code(), "wrong_status");
        for id in ["a", "b", "c"] {
            make(&mut order, payment(id, 5, "USD"));
        }
        assert_eq!(refusal(&order, mark_refunded(Some("by-hand-42"))).code(), "wrong_status");
        make(&mut order, mark_refunded(Some("b")));
        assert_eq!(states(&order), ["applied", "refund_due", "refunded", "refund_due"]);
        make(&mut order, mark_refunded(None));
        assert_eq!((order.status, order.refund_due), (Paid, 0));
    }

    #[test]
    fn a_deadline_only_moves_later_and_stays_within_90_days() {
        let latest_ms = NOW_MS + 90 * 24 * 3_600_000;
        let extends = |pay_by_ms| {
            let mut order = Order { pay_by_ms: Some(100), ..order(Unpaid) };
            let applied = apply(&mut order, &Change::Extend { pay_by_ms }, NOW_MS, false);
            applied.is_ok() && order.pay_by_ms == Some(pay_by_ms)
        };
        assert_eq!([99, 100, latest_ms, latest_ms + 1].map(extends), [false, true, true, false]);
    }

    #[test]
    fn metadata_is_fixed_once_an_order_is_closed_or_much_edited() {
        for (status, version, is_allowed) in
            [(Paid, 499, true), (Paid, 500, false), (Fulfilled, 3, false)]
        {
            let mut order = Order { version, ..order(status) };
            let applied = apply(&mut order, &Change::SetMetadata(Default::default()), 0, false);
            assert_eq!(applied.is_ok(), is_allowed);
        }
    }

    #[test]
    fn metadata_has_at_most_100_entries_and_4096_bytes() {
        let fits = |(entries, value_bytes): (usize, usize)| {
            let metadata = (0..entries).map(|key| (key.to_string(), "v".repeat(value_bytes)));
            apply(&mut order(Paid), &Change::SetMetadata(metadata.collect()), 0, false).is_ok()
        };
        assert_eq!(
            [(100, 1), (101, 1), (1, 4_095), (1, 4_096)].map(fits),
            [true, false, true, false]
        );
    }
}
