//! Sending an order.

use url::Url;

use crate::{
    bill::Shipment,
    change::Effect,
    order::{Event, Order, OrderStatus},
    refusal::Refusal,
    require::{require, require_filled_line, require_line},
};

const MAX_CHARS: usize = 100;
const MAX_URL_CHARS: usize = 2_048;

pub fn check(
    Shipment { carrier, tracking_number, tracking_url }: &Shipment,
) -> Result<(), Refusal> {
    require_filled_line("tracking_number", tracking_number, MAX_CHARS)?;
    require_line("carrier", carrier, MAX_CHARS)?;
    let Some(address) = tracking_url else { return Ok(()) };
    require_line("tracking_url", address, MAX_URL_CHARS)?;
    let is_web = Url::parse(address).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
    require(is_web, || "tracking_url: must start with https:// or http://".into())
}

/// For an order that is paid or fulfilled.
pub(crate) fn ship(order: &mut Order, shipment: &Shipment) -> Result<Effect, Refusal> {
    check(shipment)?;
    // A warehouse's file that is sent again must not pass for the replacement's parcel.
    if order.bill().earlier_tracking_numbers.contains(&shipment.tracking_number) {
        return Ok(Effect::default());
    } else if order.bill().needs_details {
        return Err(Refusal::wrong_status("cannot ship: the buyer has not given their details"));
    }

    let is_new = order.bill_mut().shipment.replace(shipment.clone()).as_ref() != Some(shipment);
    let was_paid =
        std::mem::replace(&mut order.status, OrderStatus::Fulfilled) == OrderStatus::Paid;
    let events = [was_paid.then_some(Event::Fulfilled), is_new.then_some(Event::Shipped)];
    Ok(Effect { events: events.into_iter().flatten().collect(), write_off: 0 })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{change::Exchange, exchange, ids::VariantId};

    fn send(order: &mut Order, number: &str) -> Result<Vec<Event>, Refusal> {
        ship(order, &Shipment { tracking_number: number.into(), ..Shipment::default() })
            .map(|effect| effect.events)
    }

    #[test]
    fn the_first_parcels_number_does_not_send_the_replacement() {
        let mut order = Order { status: OrderStatus::Paid, ..Order::default() };
        assert_eq!(send(&mut order, "A1"), Ok(vec![Event::Fulfilled, Event::Shipped]));
        exchange::apply(
            &mut order,
            &Exchange { variant_id: VariantId(2), ..Exchange::default() },
            0,
        );
        assert_eq!((send(&mut order, "A1"), order.status), (Ok(vec![]), OrderStatus::Paid));
        assert_eq!(send(&mut order, "A2"), Ok(vec![Event::Fulfilled, Event::Shipped]));
    }

    #[test]
    fn an_order_without_its_address_is_not_shipped() {
        let mut order = Order { status: OrderStatus::Paid, ..Order::default() };
        order.bill_mut().needs_details = true;
        assert_eq!(send(&mut order, "A1").unwrap_err().code(), "wrong_status");
    }
}
