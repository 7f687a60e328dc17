//! Granting refunds. A refund is a promise; `transfers` keeps it.

use crate::{
    bill::Refund,
    change::{Effect, RefundRequest},
    limits::{MAX_AMOUNT, MAX_QUANTITY},
    money,
    order::{Event, Order, OrderStatus, PaymentState},
    refusal::Refusal,
    require::{require, require_at_most, require_filled_line, require_in},
    tax::{next_share, share},
};

const MAX_PARTS: usize = 200;
const MAX_REASON_CHARS: usize = 500;
const MAX_REFERENCE_CHARS: usize = 200;

fn too_large(detail: String) -> Refusal {
    Refusal::conflict("refund_too_large", detail)
}

fn check(request: &RefundRequest) -> Result<(), Refusal> {
    let RefundRequest { amount, quantity, codes, reason, reference, .. } = request;
    require_in("quantity", quantity.unwrap_or(1), 1..=MAX_QUANTITY)?;
    require(codes.is_empty() || quantity.is_none_or(|units| units == codes.len() as i64), || {
        "quantity: it is not the number of codes".into()
    })?;
    let takes_units = quantity.is_some() || !codes.is_empty();
    require_in("amount", amount.unwrap_or(1), i64::from(!takes_units)..=MAX_AMOUNT)?;
    require_at_most("reason", reason.as_deref().unwrap_or_default(), MAX_REASON_CHARS)?;
    reference
        .iter()
        .try_for_each(|text| require_filled_line("reference", text, MAX_REFERENCE_CHARS))
}

/// For an order that is paid, fulfilled or refunded.
pub(crate) fn grant(
    order: &mut Order,
    request: &RefundRequest,
    now_ms: i64,
) -> Result<Effect, Refusal> {
    check(request)?;
    let refunds = &order.bill().refunds;
    let units = request.quantity.unwrap_or(request.codes.len() as i64);
    let is_repeat =
        request.reference.is_some() && refunds.iter().any(|it| it.reference == request.reference);
    let is_refunded = order.status == OrderStatus::Refunded;
    if is_repeat || (is_refunded && units == 0 && request.amount.is_none()) {
        return Ok(Effect::default());
    }
    let left = order.total.amount - order.refunded_amount();
    let units_left = if is_refunded { 0 } else { order.quantity };
    if units > units_left {
        return Err(too_large(format!("quantity: {units_left} units are left to refund")));
    }
    let amount = match request.amount {
        Some(amount) if amount > left => {
            let decimals = money::decimals(&order.total.currency).unwrap_or(0);
            let (major, currency) =
                (left as f64 / 10_f64.powi(decimals as i32), &order.total.currency);
            let decimals = decimals as usize;
            return Err(too_large(format!(
                "amount: {major:.decimals$} {currency} ({left} minor units) are left to refund"
            )));
        }
        Some(amount) => amount,
        None if units == 0 || units == units_left => left,
        None => price_of_units(order, units).min(left),
    };
    if units == units_left && amount < left {
        let detail =
            "amount: refunding the last units ends the order, and so refunds all that is left";
        return Err(Refusal::conflict("refund_too_small", detail));
    }
    if (1..units_left).contains(&units) && amount == left && left > 0 {
        let detail = "amount: it is all that is left, while the buyer would keep units; name less, or refund them all";
        return Err(too_large(detail.into()));
    }

    let ends_order = units == units_left || (units == 0 && amount == left);
    require(ends_order || refunds.len() < MAX_PARTS, || {
        format!("amount: an order can be refunded in at most {MAX_PARTS} parts")
    })?;
    let chosen = choose_codes(order, request, units)?;
    let refund = Refund {
        amount,
        quantity: if ends_order { units_left } else { units },
        ends_order,
        reason: request
            .reason
            .as_deref()
            .map(str::trim)
            .filter(|text| !text.is_empty())
            .map(Into::into),
        reference: request.reference.clone(),
        ..Refund::default()
    };
    Ok(record(order, refund, &chosen, request.restock, now_ms))
}

/// For money that has gone back from the applied payment without our asking.
pub(crate) fn grant_after_the_fact(order: &mut Order, amount: i64, now_ms: i64) -> Effect {
    let ends_order = amount >= order.total.amount - order.refunded_amount();
    let quantity = if ends_order { order.quantity } else { 0 };
    record(order, Refund { amount, quantity, ends_order, ..Refund::default() }, &[], None, now_ms)
}

/// With their part of an added tax, and without shipping.
fn price_of_units(order: &Order, units: i64) -> i64 {
    let goods = order.goods_amount();
    let with_tax = share(order.total.amount, goods, goods + order.bill().shipping_amount);
    next_share(with_tax, order.refunded_quantity(), units, order.bought_quantity())
}

/// By their indexes. Unless they are named, the last that have not been used.
fn choose_codes(order: &Order, request: &RefundRequest, units: i64) -> Result<Vec<usize>, Refusal> {
    let mut valid: Vec<_> = order
        .codes
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, code)| code.refunded_at_ms.is_none())
        .collect();
    valid.sort_by_key(|(_, code)| code.redeemed_at_ms.is_some());
    if !request.codes.is_empty() {
        valid.retain(|(_, code)| request.codes.contains(&code.text));
        require(valid.len() == request.codes.len(), || {
            "codes: each must be one of the order's, named once, and not refunded yet".into()
        })?;
    }
    Ok(valid.into_iter().take(units as usize).map(|(index, _)| index).collect())
}

fn record(
    order: &mut Order,
    refund: Refund,
    chosen_codes: &[usize],
    restock: Option<bool>,
    now_ms: i64,
) -> Effect {
    let Refund { quantity, ends_order, .. } = refund;
    let mut used = 0;
    for (index, code) in order.codes.iter_mut().enumerate() {
        if code.refunded_at_ms.is_none() && (ends_order || chosen_codes.contains(&index)) {
            used += i64::from(code.redeemed_at_ms.is_some());
            code.refunded_at_ms = (!ends_order).then_some(now_ms);
        }
    }
    let write_off = match restock {
        Some(true) => 0,
        None if order.status == OrderStatus::Paid => used,
        _ => quantity,
    };
    for payment in order.payments.iter_mut().filter(|it| it.state == PaymentState::Applied) {
        payment.granted += refund.amount;
        payment.changed_at_ms = now_ms;
        if ends_order {
            payment.state = PaymentState::RefundDue;
        }
    }
    let order_version = order.version + 1;
    order.bill_mut().refunds.push(Refund { at_ms: now_ms, order_version, ..refund });
    if ends_order {
        order.status = OrderStatus::Refunded;
    } else {
        order.quantity -= quantity;
    }
    Effect { write_off, ..if ends_order { Event::Refunded } else { Event::PartlyRefunded }.into() }
}

/// Each refund with the tax that is in it. An order that an earlier release refunded has no record
/// of that, so one is made up from its payment.
pub fn with_tax(order: &Order) -> Vec<(Refund, i64)> {
    let (mut refunds, total) = (order.bill().refunds.clone(), order.total.amount);
    if order.status == OrderStatus::Refunded && !refunds.iter().any(|refund| refund.ends_order) {
        let paying = order.payments.iter().find(|it| Some(it.received_at_ms) == order.paid_at_ms);
        refunds.push(Refund {
            amount: total - refunds.iter().map(|refund| refund.amount).sum::<i64>(),
            quantity: order.quantity,
            ends_order: true,
            at_ms: paying.map(|it| it.changed_at_ms).or(order.paid_at_ms).unwrap_or(0),
            ..Refund::default()
        });
    }
    let mut taken = 0;
    let add_tax = |refund: Refund| {
        let tax = next_share(order.bill().tax_amount, taken, refund.amount, total);
        taken += refund.amount;
        (refund, tax)
    };
    refunds.into_iter().map(add_tax).collect()
}
