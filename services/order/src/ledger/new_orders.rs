//! Where reservations take their units from the stock, and become orders.

use std::collections::HashSet;

use seckill_domain::{
    BuyerKey, Event, Order, OrderId, OrderStatus, Refusal, Reservation, admission::Admission,
};

use super::locked_sale::LockedSale;

/// Books and logs the orders, which are still to be inserted. `live_buyers` have one already.
pub fn admit(
    sale: &mut LockedSale,
    reservations: impl Iterator<Item = Reservation>,
    live_buyers: HashSet<BuyerKey>,
    without_mailbox: HashSet<OrderId>,
) -> Result<Vec<Order>, Refusal> {
    let rules = &sale.header.rules;
    let mut admission = Admission {
        sale_id: sale.id,
        now_ms: sale.now_ms,
        pay_within_secs: sale.header.pay_within_secs,
        stocks: &mut sale.stocks,
        live_buyers,
        without_mailbox,
        unclaimed: rules.is_red_packet().then(|| rules.packet_total - sale.header.claimed),
        checkout: rules.checkout.as_ref(),
        is_called_off: rules.call_off.is_some(),
    };
    let mut random = rand::rng();
    let orders = reservations.map(|reservation| admission.admit(reservation, &mut random));
    let orders = orders.collect::<Result<Vec<_>, _>>()?;
    for order in &orders {
        sale.header.claimed += order.share.unwrap_or(0);
        let rejected = order.status == OrderStatus::Rejected;
        sale.log(order, Some(if rejected { Event::Rejected } else { Event::Created }));
    }
    Ok(orders)
}
