//! An order's money, through the state machine: its amount, its sessions, its refunds.

use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

use crate::{
    OrderStatus::{Expired, Paid, Refunded, Unpaid},
    SessionState::{Closed, Open, Processing, Unvisited},
    TransferState::{Dropped, Due, Failed, Pending, Succeeded},
    samples::{ticket_checkout, ticket_details},
    sessions::{TaskKind, at_deadline, task},
    state_machine::apply,
    *,
};

const DEADLINE_MS: i64 = 900_000;

fn unpaid(price: i64, quantity: i64, terms: &CheckoutTerms) -> Order {
    let total = Money::new(price * quantity, "EUR");
    let mut order = Order {
        status: Unpaid,
        version: 1,
        quantity,
        total,
        pay_by_ms: Some(DEADLINE_MS),
        ..Order::default()
    };
    billing::start(&mut order, terms);
    order
}

#[track_caller]
fn make(order: &mut Order, change: Change, now_ms: i64) -> Effect {
    apply(order, &change, now_ms, false).unwrap()
}

#[track_caller]
fn refused(order: &Order, change: Change) -> String {
    apply(&mut order.clone(), &change, 0, false).unwrap_err().code().into()
}

fn ship_to(country: &str, shipping_amount: i64) -> Change {
    let mut details = ticket_details();
    details.address.as_mut().unwrap().country = country.into();
    Change::SetDetails(Box::new(CheckedDetails { details, shipping_amount }))
}

fn begin(provider: ProviderKind) -> Change {
    Change::BeginPayment(Some(NewSession { provider, ..NewSession::default() }))
}

fn session(number: i64, state: SessionState) -> Change {
    let id = Some(format!("cs_{number}"));
    Change::SessionUpdate(Box::new(SessionUpdate {
        number,
        state,
        url: id.clone(),
        id,
        ..Default::default()
    }))
}

fn payment(id: &str, money: Money) -> Change {
    let report = PaymentReport { payment_id: id.into(), money };
    Change::ProviderPayment(Box::new(ProviderPayment {
        provider: ProviderKind::Stripe,
        session: 0,
        report,
    }))
}

fn refund(amount: Option<i64>, quantity: Option<i64>) -> Change {
    Change::GrantRefund(Box::new(RefundRequest { amount, quantity, ..Default::default() }))
}

fn transfer(number: Option<i64>, id: &str, amount: i64, state: TransferState) -> Change {
    let id = Some(id.to_owned()).filter(|id| !id.is_empty());
    Change::TransferUpdate(Box::new(TransferUpdate {
        payment_id: "pi".into(),
        number,
        id,
        amount,
        state,
        ..Default::default()
    }))
}

fn with_open_session() -> Order {
    let mut order = unpaid(1_000, 4, &CheckoutTerms::default());
    make(&mut order, begin(ProviderKind::Stripe), 0);
    make(&mut order, session(0, Open), 0);
    order
}

fn pay(mut order: Order) -> Order {
    let total = order.total.clone();
    make(&mut order, payment("pi", total), 0);
    order
}

fn transfers(order: &Order) -> Vec<(i64, TransferState)> {
    order.bill().transfers.iter().map(|transfer| (transfer.amount, transfer.state)).collect()
}

#[test]
fn the_amount_follows_the_country_until_a_payment_begins() {
    let mut order = unpaid(7_495, 2, &ticket_checkout());
    assert_eq!(refused(&order, Change::BeginPayment(None)), "checkout_incomplete");
    make(&mut order, ship_to("CH", 1_500), 0);
    make(&mut order, ship_to("DE", 490), 0);
    assert_eq!(
        (order.total.amount, order.goods_amount(), order.bill().tax_amount),
        (15_480, 14_990, 2_472)
    );

    make(&mut order, Change::BeginPayment(None), 0);
    assert_eq!(refused(&order, ship_to("CH", 1_500)), "payment_started");
    make(&mut order, ship_to("AT", 490), 0);
    let Change::SetDetails(mut moved) = ship_to("AT", 990) else { unreachable!() };
    moved.details.address.as_mut().unwrap().city = "Graz".into();
    make(&mut order, Change::SetDetails(moved), 0);
    assert_eq!(order.total.amount, 15_480);
    assert_eq!(make(&mut pay(order), ship_to("DE", 490), 0).events, [Event::Updated]);
}

#[test]
fn a_free_item_is_paid_once_its_shipping_turns_out_to_be_free() {
    let (mut near, mut far) = (unpaid(0, 2, &ticket_checkout()), unpaid(0, 2, &ticket_checkout()));
    assert_eq!(make(&mut near, ship_to("DE", 0), 0).events, [Event::Paid]);
    make(&mut far, ship_to("CH", 1_500), 0);
    assert_eq!((near.status, far.status, far.total.amount), (Paid, Unpaid, 1_500));
}

#[test]
fn paying_again_gives_the_same_session_and_another_provider_closes_it() {
    let mut order = with_open_session();
    assert_eq!(state_machine::would_change(&order, &begin(ProviderKind::Stripe), 1), Ok(false));
    assert_eq!(task(&order).unwrap().0, TaskKind::Watch);
    make(&mut order, begin(ProviderKind::Alipay), 0);
    assert!(sessions::must_close(&order, 0) && !sessions::must_close(&order, 1));
    assert_eq!(task(&order), Some((TaskKind::Act, 0)));
}

#[test]
fn a_hold_lapses_only_once_its_session_is_closed() {
    for end in [Closed, Unvisited] {
        let mut order = with_open_session();
        assert_eq!(at_deadline(&order, DEADLINE_MS), Change::AwaitProvider);
        make(&mut order, Change::AwaitProvider, DEADLINE_MS);
        assert_eq!((order.status, task(&order)), (Unpaid, Some((TaskKind::Act, 0))));
        assert_eq!(refused(&order, begin(ProviderKind::Alipay)), "wrong_status");
        assert_eq!(pay(order.clone()).status, Paid);
        assert_eq!(make(&mut order, session(0, end), DEADLINE_MS).events, [Event::Expired]);
        assert_eq!((order.status, task(&order).is_some()), (Expired, end == Unvisited));
    }
}

#[test]
fn a_wait_for_the_provider_costs_the_buyer_no_time_and_ends_after_two_hours() {
    let mut order = unpaid(1_000, 1, &CheckoutTerms::default());
    make(&mut order, begin(ProviderKind::Stripe), 100_000);
    make(&mut order, Change::AwaitProvider, DEADLINE_MS);
    make(&mut order, session(0, Open), 920_000);
    assert_eq!((order.bill().is_lapsing, order.pay_by_ms), (false, Some(920_000 + 800_000)));

    make(&mut order, Change::AwaitProvider, 1_720_000);
    make(&mut order, Change::ProviderOutage, 1_720_000);
    assert_eq!((order.bill().is_lapsing, order.pay_by_ms), (false, Some(1_720_000 + 300_000)));
    assert_eq!(at_deadline(&order, DEADLINE_MS + 7_200_000), Change::Expire);
}

#[test]
fn a_delayed_payment_is_no_payment_and_another_sessions_news_is_ignored() {
    let mut order = with_open_session();
    let stray = SessionUpdate { state: Closed, id: Some("cs_orphan".into()), ..Default::default() };
    assert_eq!(
        state_machine::would_change(&order, &Change::SessionUpdate(stray.into()), 0),
        Ok(false)
    );
    make(&mut order, session(0, Processing), 0);
    make(&mut order, session(0, Open), 0);
    assert_eq!(
        (order.status, &*refused(&order, begin(ProviderKind::Stripe))),
        (Unpaid, "payment_pending")
    );
}

#[test]
fn a_part_leaves_the_order_paid_and_the_rest_ends_it() {
    let mut order = pay(with_open_session());
    let part =
        RefundRequest { quantity: Some(1), reference: Some("a".into()), ..Default::default() };
    let part = Change::GrantRefund(part.into());
    assert_eq!(make(&mut order, part.clone(), 0).events, [Event::PartlyRefunded, Event::RefundDue]);
    assert_eq!(state_machine::would_change(&order, &part, 0), Ok(false));
    assert_eq!(
        (order.status, order.quantity, order.bought_quantity(), order.refunded_amount()),
        (Paid, 3, 4, 1_000)
    );
    assert_eq!(refused(&order, refund(Some(3_001), None)), "refund_too_large");
    assert_eq!(refused(&order, refund(None, Some(4))), "refund_too_large");
    assert_eq!(refused(&order, refund(Some(3_000), Some(1))), "refund_too_large");
    assert_eq!(refused(&order, refund(Some(5), Some(3))), "refund_too_small");
    for wrong in [refund(Some(0), None), refund(None, Some(0))] {
        assert_eq!(refused(&order, wrong), "invalid_request");
    }
    assert_eq!(refused(&order, Change::MarkRefunded { payment_id: None }), "refund_under_way");

    make(&mut order, refund(Some(3_000), None), 0);
    assert_eq!((order.status, transfers(&order)), (Refunded, vec![(1_000, Due), (3_000, Due)]));
    assert_eq!(refused(&order, refund(Some(1), None)), "refund_too_large");
    make(&mut order, transfer(Some(0), "re_0", 1_000, Succeeded), 0);
    make(&mut order, transfer(Some(1), "re_1", 3_000, Succeeded), 0);
    assert_eq!(
        (order.refund_due, order.payments[0].state, task(&order)),
        (0, PaymentState::Refunded, None)
    );
}

#[test]
fn a_used_ticket_is_refunded_last_and_does_not_go_back_on_sale() {
    let mut order = pay(with_open_session());
    let code = |(text, redeemed_at_ms): (&str, _)| Code {
        text: text.into(),
        redeemed_at_ms,
        ..Code::default()
    };
    order.codes = [("A", None), ("B", Some(1)), ("C", None), ("D", Some(1))].map(code).into();
    assert_eq!(make(&mut order, refund(None, Some(1)), 7).write_off, 0);
    assert_eq!(order.codes[2].refunded_at_ms, Some(7));
    let named = |text: &str| {
        Change::GrantRefund(RefundRequest { codes: vec![text.into()], ..Default::default() }.into())
    };
    assert_eq!(refused(&order, named("C")), "invalid_request");
    assert_eq!(make(&mut order, named("B"), 8).write_off, 1);
    assert_eq!(make(&mut order.clone(), Change::Refund { restock: Some(true) }, 9).write_off, 0);
    assert_eq!(make(&mut order, Change::Refund { restock: None }, 9).write_off, 1);
}

#[test]
fn a_failed_refund_waits_for_an_operator_even_if_it_had_succeeded() {
    let mut order = pay(with_open_session());
    make(&mut order, Change::Refund { restock: None }, 0);
    make(&mut order, transfer(Some(0), "re_0", 4_000, Succeeded), 0);
    assert_eq!(
        make(&mut order, transfer(Some(0), "re_0", 4_000, Failed), 0).events,
        [Event::RefundFailed]
    );
    make(&mut order, transfer(Some(0), "re_0", 4_000, Pending), 0);
    assert_eq!((order.refund_due, task(&order).unwrap().0), (4_000, TaskKind::Failed));

    let mut by_hand = order.clone();
    make(&mut by_hand, Change::MarkRefunded { payment_id: None }, 0);
    assert_eq!((by_hand.refund_due, task(&by_hand)), (0, None));
    make(&mut order, Change::RetryRefund, 0);
    make(&mut order, transfer(Some(0), "re_0", 4_000, Succeeded), 0);
    assert_eq!(transfers(&order), [(4_000, Dropped), (4_000, Due)]);
}

#[test]
fn a_report_of_what_was_marked_as_paid_back_is_no_second_refund() {
    let mut order = pay(with_open_session());
    make(&mut order, refund(Some(2_000), None), 0);
    make(&mut order, transfer(Some(0), "re_0", 2_000, Failed), 0);
    make(&mut order, Change::MarkRefunded { payment_id: None }, 0);
    make(&mut order, transfer(None, "re_dashboard", 2_000, Succeeded), 0);
    assert_eq!((order.status, order.refunded_amount(), order.refund_due), (Paid, 2_000, 0));

    let mut order = unpaid(1_000, 1, &CheckoutTerms::default());
    let report = PaymentReport { payment_id: "pi".into(), money: order.total.clone() };
    make(&mut order, Change::PaymentSucceeded(report.clone()), 0);
    make(&mut order, Change::RefundSucceeded(report), 0);
    let Change::TransferUpdate(mut part) = transfer(None, "re_late", 300, Succeeded) else {
        unreachable!()
    };
    make(&mut order, Change::TransferUpdate(part.clone()), 0);
    assert_eq!(order.refund_due, 0);
    part.currency = Some("JPY".into());
    assert_eq!(refused(&order, Change::TransferUpdate(part)), "invalid_request");
}

#[test]
fn a_hold_that_is_extended_waits_for_its_session_anew() {
    let (mut order, day_ms) = (with_open_session(), 86_400_000);
    make(&mut order, Change::AwaitProvider, 0);
    make(&mut order, Change::Extend { pay_by_ms: day_ms }, 0);
    assert_eq!(crate::sessions::at_deadline(&order, day_ms), Change::AwaitProvider);
}

#[test]
fn what_starts_at_the_provider_reaches_the_order_once() {
    let mut order = pay(with_open_session());
    for expected in [vec![Event::PartlyRefunded], vec![]] {
        assert_eq!(make(&mut order, transfer(None, "re_x", 500, Succeeded), 0).events, expected);
    }
    assert_eq!((order.refunded_amount(), order.refund_due, task(&order)), (500, 0, None));
    let dispute = |state| {
        Change::DisputeUpdate(Box::new(Dispute {
            id: "dp".into(),
            payment_id: "pi".into(),
            amount: 3_500,
            state,
        }))
    };
    assert_eq!(
        make(&mut order, dispute(DisputeState::Lost), 0).events,
        [Event::Disputed, Event::Refunded]
    );
    assert_eq!(make(&mut order, dispute(DisputeState::Open), 0), Effect::default());
    assert_eq!((order.status, order.refund_due, task(&order)), (Refunded, 0, None));
}

#[test]
fn stray_payments_are_sent_back_and_currencies_are_not_added_up() {
    let mut order = pay(with_open_session());
    make(&mut order, payment("twice", Money::new(4_000, "eur")), 0);
    make(&mut order, payment("foreign", Money::new(900, "JPY")), 0);
    assert_eq!((order.refund_due, order.refunded_amount()), (4_000, 0));
    assert_eq!(transfers(&order), [(4_000, Due), (900, Due)]);
}

fn any_order() -> impl Strategy<Value = (Order, i64, i64)> {
    let amount = prop_oneof![0..200_i64, 0..=limits::MAX_PRICE];
    (amount.clone(), 1..8_i64, amount, 0..=Tax::MAX_PPM, any::<bool>()).prop_map(
        |(price, quantity, shipping, ppm, included)| {
            let terms = CheckoutTerms { tax: Some(Tax { ppm, included }), ..ticket_checkout() };
            let mut order = unpaid(price + 1, quantity, &terms);
            make(&mut order, ship_to("DE", shipping), 0);
            (pay(order), (price + 1) * quantity, shipping)
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_parts_of_an_amount_add_up((order, goods, shipping) in any_order()) {
        let Bill { tax, tax_amount, shipping_amount, .. } = *order.bill();
        let tax = tax.unwrap();
        prop_assert_eq!((order.goods_amount(), shipping_amount), (goods, shipping));
        prop_assert_eq!(order.total.amount, goods + shipping + if tax.included { 0 } else { tax_amount });
        let net = i128::from(order.total.amount - tax_amount);
        let error = i128::from(tax_amount) * 1_000_000 - net * i128::from(tax.ppm);
        prop_assert!(error.abs() <= 1_000_000);
    }

    #[test]
    fn refunds_in_any_steps_add_up_to_the_payment_and_its_tax(
        (mut order, ..) in any_order(),
        steps in vec((0..6_u8, 1..130_i64), 0..12),
    ) {
        let (total, bought) = (order.total.amount, order.quantity);
        for (index, (kind, percent)) in steps.into_iter().enumerate() {
            let (amount, all) = (tax::share(total, percent, 300), &order.bill().transfers);
            let last = all.last().cloned().unwrap_or_default();
            let (number, id) = (Some(all.len() as i64 - 1), last.id.unwrap_or(format!("re_{index}")));
            let change = match kind {
                0 => refund(Some(amount), None),
                1 => refund(None, Some(percent % 3 + 1)),
                2 => transfer(number, &id, last.amount, Succeeded),
                3 => transfer(number, &id, last.amount, Failed),
                4 => transfer(None, &format!("outside_{index}"), amount, Pending),
                _ => Change::RetryRefund,
            };
            let mut changed = order.clone();
            if apply(&mut changed, &change, 0, false).is_ok() {
                order = changed;
            }
            let payment = &order.payments[0];
            prop_assert!((0..=total).contains(&order.refunded_amount()) && order.quantity > 0);
            prop_assert_eq!(order.refunded_amount(), payment.promised());
            prop_assert_eq!(order.refund_due + payment.paid_back(), order.refunded_amount());
            prop_assert!(order.refund_due >= 0);
        }
        make(&mut order, Change::Refund { restock: None }, 0);
        let sums = refunds::with_tax(&order).into_iter().fold((0, 0, 0), |sums, (refund, tax)| {
            (sums.0 + refund.amount, sums.1 + tax, sums.2 + refund.quantity)
        });
        prop_assert_eq!(sums, (total, order.bill().tax_amount, bought));
    }
}
