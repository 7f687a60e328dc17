//! What a reservation becomes. The gate has already decided on the sale's window, pause and price;
//! stock and one-each are decided again here, because the gate can lose data and this cannot.

use std::collections::HashSet;

use seckill_proto::{
    Buyer, BuyerKind, HOLDER_BYTES, MAX_BUYER_ID_BYTES, MAX_EMAIL_BYTES, MAX_LOCALE_BYTES,
    MAX_QUANTITY, Order, OrderStatus, Reservation,
};

use super::{red_packet, stocks::Stocks};
use crate::{error::Result, require::require};

/// Refuses what the tables could not take, before it shares a transaction with anything else.
pub fn check(reservations: &[Reservation]) -> Result<()> {
    let fits = |buyer: &Buyer| {
        buyer.kind() != BuyerKind::Unspecified
            && (1..=MAX_BUYER_ID_BYTES).contains(&buyer.id.len())
            && buyer.email().len() <= MAX_EMAIL_BYTES
            && buyer.locale().len() <= MAX_LOCALE_BYTES
    };
    require(!reservations.is_empty(), || "there are no reservations".into())?;
    reservations.iter().try_for_each(|reservation| {
        let is_sound = reservation.order_id > 0
            && reservation.holder.len() == HOLDER_BYTES
            && (reservation.revival || reservation.buyer.as_ref().is_some_and(fits))
            && (1..=MAX_QUANTITY).contains(&reservation.quantity)
            && reservation.amount >= 0;
        require(is_sound, || format!("reservation {} is malformed", reservation.order_id))
    })
}

pub struct Admission<'a> {
    pub sale_id: i64,
    pub now_ms: i64,
    pub pay_within_secs: i64,
    pub stocks: &'a mut Stocks,
    pub live_holders: HashSet<Vec<u8>>,
    /// What is left in a red packet.
    pub unclaimed: Option<i64>,
}

impl Admission<'_> {
    pub fn admit(&mut self, reservation: Reservation) -> Result<Order> {
        let mut order = Order { version: 1, ..reservation.into_queued_order(self.sale_id) };
        if self.live_holders.contains(&order.holder) {
            order.set_status(OrderStatus::Rejected);
            order.reason = Some("already_ordered".into());
        } else if !self.stocks.covers(order.variant_id, order.quantity) {
            order.set_status(OrderStatus::Rejected);
            order.reason = Some("sold_out".into());
        } else if order.amount == 0 {
            order.set_status(OrderStatus::Paid);
            order.paid_at_ms = Some(self.now_ms);
            if let Some(unclaimed) = &mut self.unclaimed {
                let shares_left = self.stocks.get(order.variant_id).available;
                order.share =
                    Some(red_packet::take_share(unclaimed, shares_left, &mut rand::rng()));
            }
        } else {
            order.set_status(OrderStatus::Unpaid);
            order.pay_by_ms = Some(self.now_ms + self.pay_within_secs * 1000);
        }
        self.stocks.book(&order, OrderStatus::Queued)?;
        if order.status().is_live() {
            self.live_holders.insert(order.holder.clone());
        }
        Ok(order)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::{super::stocks::Stock, *};

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_mix_of_reservations_oversells_or_serves_a_buyer_twice(
            stock in 0..20_i64,
            wishes in prop::collection::vec((0..12_u8, 1..4_i64, 0..2_i64), 0..40),
        ) {
            let mut stocks = Stocks::from_iter([(1, Stock { stock, available: stock, held: 0 })]);
            let mut admission = Admission {
                sale_id: 1,
                now_ms: 5_000,
                pay_within_secs: 60,
                stocks: &mut stocks,
                live_holders: HashSet::new(),
                unclaimed: None,
            };
            let (mut left, mut held, mut winners) = (stock, 0, HashSet::new());
            for (buyer, quantity, amount) in wishes {
                let holder = vec![buyer; HOLDER_BYTES];
                let wish = Reservation { holder, variant_id: 1, quantity, amount, ..Default::default() };
                let order = admission.admit(wish).unwrap();
                let expected = match (quantity <= left && winners.insert(buyer), amount) {
                    (false, _) => (OrderStatus::Rejected, None),
                    (true, 0) => (OrderStatus::Paid, None),
                    (true, _) => (OrderStatus::Unpaid, Some(65_000)),
                };
                prop_assert_eq!((order.status(), order.pay_by_ms), expected);
                left -= if expected.0.is_live() { quantity } else { 0 };
                held += if expected.0 == OrderStatus::Unpaid { quantity } else { 0 };
            }
            prop_assert_eq!(stocks.get(1), Stock { stock, available: left, held });
        }
    }
}
