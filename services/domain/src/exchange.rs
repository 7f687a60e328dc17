//! Changing an order's variant. The gate knows one hold for each buyer, so the new units are reserved
//! there as a *claim*, under an id and a buyer key of their own, until the log has the exchange.

use crate::{
    buyer::Buyer,
    change::{Effect, Exchange},
    ids::OrderId,
    order::{Event, Order, OrderStatus, Reservation},
    refusal::Refusal,
    rules::Rules,
};

/// `None` until the gate has been asked.
pub fn claim(order_id: OrderId, exchange: &Exchange, now_ms: i64) -> Option<Reservation> {
    let id = exchange.claim_id?;
    Some(Reservation {
        order_id: id,
        buyer_key: Buyer::key_of("exchange", &id.to_string()),
        variant_id: exchange.variant_id,
        quantity: exchange.claimed,
        created_at_ms: now_ms,
        revival: true,
        exchange_of: Some(order_id),
        ..Reservation::default()
    })
}

/// `is_undrawn`: the sale is a raffle whose draw may still give the units away.
pub fn check_sale(rules: &Rules, is_undrawn: bool) -> Result<(), Refusal> {
    if rules.has_uploaded_codes() {
        let detail =
            "variant_id: an uploaded code belongs to its variant; refund the order instead";
        return Err(Refusal::conflict("not_exchangeable", detail));
    }
    if is_undrawn {
        return Err(Refusal::conflict(
            "drawing",
            "the raffle is being drawn; try again afterwards",
        ));
    }
    rules.call_off.as_ref().map_or(Ok(()), |_| Err(Refusal::called_off()))
}

/// For a live order. It keeps its amount, and has to be sent again if it was fulfilled.
pub(crate) fn apply(order: &mut Order, exchange: &Exchange, now_ms: i64) -> Effect {
    if order.variant_id == exchange.variant_id {
        return Effect::default();
    }
    let was_sent = order.status == OrderStatus::Fulfilled;
    if was_sent {
        order.status = OrderStatus::Paid;
    }
    order.variant_id = exchange.variant_id;
    let bill = order.bill_mut();
    bill.exchanged_at_ms = Some(now_ms);
    bill.earlier_tracking_numbers.extend(bill.shipment.take().map(|sent| sent.tracking_number));
    let write_off = if exchange.restock.unwrap_or(!was_sent) { 0 } else { order.quantity };
    Effect { write_off, ..Event::Exchanged.into() }
}
