//! How an order comes by its amount: the tax when it is made, and shipping with the address.

use crate::{
    bill::Bill,
    change::Effect,
    checkout::{CheckoutTerms, ShippingRate},
    details::CheckedDetails,
    order::{Event, Order, OrderStatus},
    refusal::Refusal,
    tax::total_and_tax,
};

/// For a new order, whose amount is still that of its goods.
pub fn start(order: &mut Order, terms: &CheckoutTerms) {
    let bill = Bill { tax: terms.tax, needs_details: terms.requires_details(), ..Bill::default() };
    let goods_amount = order.total.amount;
    order.bill = Some(Box::new(bill));
    price(order, goods_amount, 0);
}

fn price(order: &mut Order, goods_amount: i64, shipping_amount: i64) {
    let bill = order.bill_mut();
    let (total, tax_amount) = total_and_tax(goods_amount.saturating_add(shipping_amount), bill.tax);
    (bill.shipping_amount, bill.tax_amount) = (shipping_amount, tax_amount);
    order.total.amount = total;
}

/// The country that an order has stays served, at the order's price, whatever the sale offers now.
pub fn terms_for(order: &Order, mut terms: CheckoutTerms) -> CheckoutTerms {
    let address = order.details.as_ref().and_then(|details| details.address.as_ref());
    if let Some(address) = address.filter(|it| terms.shipping_to(&it.country).is_none()) {
        let countries = vec![address.country.clone()];
        terms.shipping.push(ShippingRate { countries, price: order.bill().shipping_amount });
    }
    terms
}

pub fn require_details(order: &Order) -> Result<(), Refusal> {
    if order.bill().needs_details {
        let detail = "the order needs its details first: PUT them to its /checkout";
        return Err(Refusal::conflict("checkout_incomplete", detail));
    }
    Ok(())
}

/// For an order that is unpaid or paid.
pub(crate) fn set_details(
    order: &mut Order,
    checked: &CheckedDetails,
    now_ms: i64,
) -> Result<Effect, Refusal> {
    let (mut details, before) = (checked.details.clone(), order.details.as_deref());
    let first_consent = before.and_then(|before| before.terms_accepted_at_ms);
    details.terms_accepted_at_ms = first_consent.or(details.terms_accepted_at_ms);
    if before == Some(&details) {
        return Ok(Effect::default());
    }
    let country_before = before.and_then(|before| Some(&before.address.as_ref()?.country));
    let is_fixed = order.bill().is_fixed || order.status == OrderStatus::Paid;
    // Whoever stays in their country keeps its price, whatever the sale charges now.
    let is_repriced = match country_before {
        Some(country) => {
            details.address.as_ref().is_some_and(|address| address.country != *country)
        }
        None => order.bill().needs_details && !is_fixed,
    };
    if is_repriced && checked.shipping_amount != order.bill().shipping_amount {
        if is_fixed {
            let detail =
                "address.country: shipping there has another price, and the payment has begun";
            return Err(Refusal::conflict("payment_started", detail));
        }
        price(order, order.goods_amount(), checked.shipping_amount);
    }
    order.details = Some(Box::new(details));
    order.bill_mut().needs_details = false;
    Ok(match order.status {
        OrderStatus::Unpaid if order.total.amount == 0 => {
            (order.status, order.paid_at_ms) = (OrderStatus::Paid, Some(now_ms));
            Event::Paid.into()
        }
        OrderStatus::Unpaid => Effect::default(),
        _ => Event::Updated.into(),
    })
}
