//! Sending back what is owed. For a provider's payment that happens by itself, and the provider's
//! word on it is the truth.

use crate::{
    bill::{
        Dispute, DisputeState, Transfer,
        TransferState::{self, Dropped, Due, Failed, Pending, Succeeded},
    },
    change::{Effect, PaymentReport, TransferUpdate},
    limits::MAX_AMOUNT,
    order::{Event, Order, Payment, PaymentState},
    refunds::grant_after_the_fact,
    refusal::Refusal,
    require::{require, require_in},
};

const MAX_TRANSFERS: usize = 1_000;
const MAX_ID_BYTES: usize = 255;

fn of<'a>(order: &'a Order, payment: &'a Payment) -> impl Iterator<Item = &'a Transfer> {
    order.bill().transfers.iter().filter(|transfer| transfer.payment_id == payment.id)
}

fn sum(order: &Order, payment: &Payment, states: &[TransferState]) -> i64 {
    let counted = of(order, payment).filter(|transfer| states.contains(&transfer.state));
    counted.fold(0, |sum, transfer| transfer.amount.saturating_add(sum))
}

fn add(order: &mut Order, payment: &Payment, amount: i64, state: TransferState, at_ms: i64) {
    let payment_id = payment.id.clone();
    order.bill_mut().transfers.push(Transfer {
        payment_id,
        amount,
        state,
        at_ms,
        ..Transfer::default()
    });
}

fn drop_failed(order: &mut Order, payment: &Payment) {
    for transfer in order.bill.iter_mut().flat_map(|bill| &mut bill.transfers) {
        if transfer.payment_id == payment.id && transfer.state == Failed {
            transfer.state = Dropped;
        }
    }
}

/// Brings the payments in line with their transfers, and writes down what is still to be sent.
pub(crate) fn balance(order: &mut Order, now_ms: i64) {
    for index in 0..order.payments.len() {
        let mut payment = order.payments[index].clone();
        if of(order, &payment).next().is_some() {
            payment.returned = sum(order, &payment, &[Succeeded]).min(payment.money.amount);
            if payment.state != PaymentState::Applied {
                let is_whole = payment.returned == payment.money.amount;
                payment.state =
                    if is_whole { PaymentState::Refunded } else { PaymentState::RefundDue };
            }
            if payment.owed() == 0 {
                drop_failed(order, &payment);
            }
        }
        let unsent = payment.promised() - sum(order, &payment, &[Due, Pending, Succeeded, Failed]);
        if payment.provider.is_some() && payment.state != PaymentState::Refunded && unsent > 0 {
            add(order, &payment, unsent, Due, now_ms);
        }
        if payment != order.payments[index] {
            order.payments[index] = Payment { changed_at_ms: now_ms, ..payment };
        }
    }
    let own = order.payments.iter().filter(|payment| payment.money.has_currency_of(&order.total));
    order.refund_due = own.map(Payment::owed).sum();
}

/// Notes that `amount` has gone back in some way that has no id.
fn settle(order: &mut Order, payment: &Payment, amount: i64, now_ms: i64) {
    let is_simple = payment.state != PaymentState::Applied && of(order, payment).next().is_none();
    if !is_simple {
        if amount > 0 {
            add(order, payment, amount, Succeeded, now_ms);
        }
    } else if let Some(stored) = order
        .payments
        .iter_mut()
        .find(|it| it.id == payment.id && it.state != PaymentState::Refunded)
    {
        (stored.state, stored.changed_at_ms) = (PaymentState::Refunded, now_ms);
    }
}

/// If the shop has paid back the payment that paid for the order, the order is refunded with it.
pub(crate) fn settle_reported(
    order: &mut Order,
    report: &PaymentReport,
    now_ms: i64,
) -> Result<Effect, Refusal> {
    let payment = order.payment(&report.payment_id).ok_or(Refusal::not_found("payment"))?.clone();
    let (amount, currency) = (payment.money.amount, &payment.money.currency);
    require(report.money.amount >= amount && report.money.has_currency_of(&payment.money), || {
        format!(
            "amount: a refund settles the whole payment, of {amount} {currency}; a part needs a refund_id"
        )
    })?;
    let mut effect = Effect::default();
    if payment.state == PaymentState::Applied {
        effect = grant_after_the_fact(order, amount - payment.granted, now_ms);
    }
    let owed = Payment { state: PaymentState::RefundDue, ..payment.clone() };
    settle(order, &owed, amount - payment.paid_back(), now_ms);
    Ok(effect)
}

pub(crate) fn settle_by_hand(
    order: &mut Order,
    payment_id: Option<&str>,
    now_ms: i64,
) -> Result<(), Refusal> {
    let is_meant = |payment: &&Payment| {
        (payment.state != PaymentState::Applied || payment.granted > 0)
            && payment_id.is_none_or(|id| id == payment.id)
    };
    let payments: Vec<Payment> = order.payments.iter().filter(is_meant).cloned().collect();
    if payments.is_empty() {
        return Err(Refusal::wrong_status("no such payment of this order is owed back"));
    }
    for payment in payments {
        if sum(order, &payment, &[Due, Pending]) > 0 {
            let detail = "the provider is sending this refund, so it must not be paid back by hand";
            return Err(Refusal::conflict("refund_under_way", detail));
        }
        settle(order, &payment, payment.owed(), now_ms);
    }
    Ok(())
}

pub(crate) fn retry(order: &mut Order) -> Result<(), Refusal> {
    require(order.bill().transfers.len() < MAX_TRANSFERS, || {
        "order_id: its refund has been tried too often; pay it back by hand".into()
    })?;
    order.payments.clone().iter().for_each(|payment| drop_failed(order, payment));
    Ok(())
}

/// Updates may repeat, and come in any order: a transfer only moves on, and one that has succeeded
/// can still fail.
pub(crate) fn update(
    order: &mut Order,
    update: &TransferUpdate,
    now_ms: i64,
) -> Result<Effect, Refusal> {
    let TransferUpdate { payment_id, number, id, amount, currency, state, attempt, error } =
        update.clone();
    let payment = order.payment(&payment_id).ok_or(Refusal::not_found("payment"))?.clone();
    require(
        currency.is_none_or(|code| code.eq_ignore_ascii_case(&payment.money.currency)),
        || format!("currency: the payment is in {}", payment.money.currency),
    )?;
    require_in("amount", amount, 1..=MAX_AMOUNT)?;
    require(id.as_ref().is_none_or(|id| (1..=MAX_ID_BYTES).contains(&id.len())), || {
        format!("refund_id: must have 1 to {MAX_ID_BYTES} bytes")
    })?;
    // From here on, the payment's state follows from its transfers.
    if payment.state == PaymentState::Refunded && of(order, &payment).next().is_none() {
        add(order, &payment, payment.money.amount, Succeeded, payment.changed_at_ms);
    }
    let transfers = &mut order.bill_mut().transfers;
    let by_id =
        transfers.iter().position(|it| id.is_some() && it.id == id && it.payment_id == payment_id);
    let by_number = number.and_then(|number| usize::try_from(number).ok()).filter(|number| {
        transfers.get(*number).is_some_and(|it| {
            it.id.is_none() && (it.amount, &it.payment_id) == (amount, &payment_id)
        })
    });
    // An operator may have marked it as paid back before its report came.
    let by_hand = transfers.iter().position(|it| {
        let is_new = id.is_some() && number.is_none() && matches!(state, Pending | Succeeded);
        is_new
            && it.id.is_none()
            && (it.state, it.amount, &it.payment_id) == (Succeeded, amount, &payment_id)
    });
    let mut effect = Effect::default();
    match by_id.or(by_number).or(by_hand).and_then(|index| transfers.get_mut(index)) {
        Some(known) if state == Due => known.attempt = known.attempt.max(attempt),
        Some(known) => {
            let moves_on = match (&known.id, &id) {
                (None, None) => known.state == Due,
                (None, Some(_)) => true,
                _ => known.state < state,
            };
            if moves_on {
                effect.events.extend((state == Failed).then_some(Event::RefundFailed));
                *known = Transfer { state, id, error, ..known.clone() };
            }
        }
        None if id.is_none() => {}
        None => {
            require(transfers.len() < MAX_TRANSFERS, || {
                "refund_id: the order has too many".into()
            })?;
            // Nothing was promised for one that we first hear of as failed.
            let state = if state == Failed { Dropped } else { state };
            transfers.push(Transfer {
                payment_id: payment_id.clone(),
                amount,
                state,
                id,
                attempt,
                error,
                at_ms: now_ms,
            });
        }
    }
    let applied = order.payment(&payment_id).filter(|it| it.state == PaymentState::Applied);
    let unasked = applied
        .map_or(0, |it| sum(order, it, &[Pending, Succeeded]).min(it.money.amount) - it.granted);
    if unasked > 0 {
        let Effect { events, write_off } = grant_after_the_fact(order, unasked, now_ms);
        effect = Effect { events: [effect.events, events].concat(), write_off };
    }
    Ok(effect)
}

/// The money of a lost dispute has gone back, as that of a refund has.
pub(crate) fn update_dispute(
    order: &mut Order,
    dispute: &Dispute,
    now_ms: i64,
) -> Result<Effect, Refusal> {
    order.payment(&dispute.payment_id).ok_or(Refusal::not_found("payment"))?;
    let disputes = &mut order.bill_mut().disputes;
    match disputes.iter_mut().find(|known| known.id == dispute.id) {
        Some(known) if known.state >= dispute.state => return Ok(Effect::default()),
        Some(known) => known.state = dispute.state,
        None => disputes.push(dispute.clone()),
    }
    let mut effect = Effect::default();
    if dispute.state == DisputeState::Lost {
        let Dispute { id, payment_id, amount, .. } = dispute.clone();
        let gone = TransferUpdate {
            payment_id,
            id: Some(id),
            amount,
            state: Succeeded,
            ..TransferUpdate::default()
        };
        effect = update(order, &gone, now_ms)?;
    }
    effect.events.insert(0, Event::Disputed);
    Ok(effect)
}
