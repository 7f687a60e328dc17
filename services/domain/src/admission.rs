//! What a reservation becomes. The gate has already decided on the sale's window, pause and price;
//! stock and one-each are decided again here, because the gate can lose data and this cannot.

use std::collections::HashSet;

use rand::Rng;

use crate::{
    billing,
    buyer::{Buyer, BuyerKey},
    checkout::CheckoutTerms,
    ids::{OrderId, SaleId},
    limits::{MAX_BUYER_ID_BYTES, MAX_EMAIL_BYTES, MAX_LOCALE_BYTES, MAX_QUANTITY},
    mailbox,
    order::{Order, OrderStatus, Reservation},
    red_packet,
    refusal::Refusal,
    require::require,
    state_machine::CALLED_OFF,
    stocks::Stocks,
};

/// Refuses what the tables could not take, before it shares a transaction with anything else.
pub fn check(reservations: &[Reservation]) -> Result<(), Refusal> {
    let fits = |buyer: &Buyer| {
        (1..=MAX_BUYER_ID_BYTES).contains(&buyer.id.len())
            && buyer.email.as_ref().map_or(0, String::len) <= MAX_EMAIL_BYTES
            && buyer.locale.as_ref().map_or(0, String::len) <= MAX_LOCALE_BYTES
    };
    require(!reservations.is_empty(), || "there are no reservations".into())?;
    reservations.iter().try_for_each(|reservation| {
        let is_sound = reservation.order_id.0 > 0
            && (reservation.revival || reservation.buyer.as_ref().is_some_and(fits))
            && (1..=MAX_QUANTITY).contains(&reservation.quantity)
            && reservation.amount >= 0;
        require(is_sound, || format!("reservation {} is malformed", reservation.order_id))
    })
}

pub struct Admission<'a> {
    pub sale_id: SaleId,
    pub now_ms: i64,
    pub pay_within_secs: i64,
    pub stocks: &'a mut Stocks,
    /// Those who have a live order in the sale.
    pub live_buyers: HashSet<BuyerKey>,
    /// The reservations whose mailbox another buyer has.
    pub without_mailbox: HashSet<OrderId>,
    /// What is left in a red packet.
    pub unclaimed: Option<i64>,
    pub checkout: Option<&'a CheckoutTerms>,
    pub is_called_off: bool,
}

impl Admission<'_> {
    pub fn admit(
        &mut self,
        reservation: Reservation,
        random: &mut impl Rng,
    ) -> Result<Order, Refusal> {
        let mut order = Order { version: 1, ..reservation.into_queued_order(self.sale_id) };
        self.checkout.inspect(|terms| billing::start(&mut order, terms));
        let may_owe_shipping = self.checkout.is_some_and(CheckoutTerms::charges_for_shipping);
        if self.is_called_off {
            order.status = OrderStatus::Rejected;
            order.reason = Some(CALLED_OFF.into());
        } else if self.live_buyers.contains(&order.buyer_key) {
            order.status = OrderStatus::Rejected;
            order.reason = Some("already_ordered".into());
        } else if self.without_mailbox.contains(&order.id) {
            order.status = OrderStatus::Rejected;
            order.reason = Some(mailbox::TAKEN.into());
        } else if !self.stocks.covers(order.variant_id, order.quantity) {
            order.status = OrderStatus::Rejected;
            order.reason = Some("sold_out".into());
        } else if order.total.amount == 0 && !may_owe_shipping {
            order.status = OrderStatus::Paid;
            order.paid_at_ms = Some(self.now_ms);
            if let Some(unclaimed) = &mut self.unclaimed {
                let shares_left = self.stocks.get(order.variant_id).available;
                order.share = Some(red_packet::take_share(unclaimed, shares_left, random));
            }
        } else {
            order.status = OrderStatus::Unpaid;
            order.pay_by_ms = Some(self.now_ms + self.pay_within_secs * 1000);
        }
        self.stocks.book(&order, OrderStatus::Queued)?;
        if order.status.is_live() {
            self.live_buyers.insert(order.buyer_key);
        }
        Ok(order)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use rand::{SeedableRng, rngs::StdRng};

    use super::{OrderStatus::*, *};
    use crate::{
        buyer::BuyerKind,
        ids::{OrderId, VariantId},
        stocks::Stock,
    };

    const VARIANT: VariantId = VariantId(1);

    fn stocks(stock: i64) -> Stocks {
        Stocks::from_iter([(VARIANT, Stock { stock, available: stock, held: 0 })])
    }

    fn admission(stocks: &mut Stocks) -> Admission<'_> {
        Admission {
            sale_id: SaleId(1),
            now_ms: 5_000,
            pay_within_secs: 60,
            stocks,
            live_buyers: HashSet::new(),
            without_mailbox: HashSet::new(),
            unclaimed: None,
            checkout: None,
            is_called_off: false,
        }
    }

    fn reservation(buyer: u8, quantity: i64, amount: i64) -> Reservation {
        Reservation {
            order_id: OrderId(1),
            buyer_key: [buyer; 16],
            buyer: Some(Buyer { kind: BuyerKind::Shop, id: "b".into(), email: None, locale: None }),
            variant_id: VARIANT,
            quantity,
            amount,
            ..Reservation::default()
        }
    }

    fn admit(admission: &mut Admission, buyer: u8, quantity: i64, amount: i64) -> Order {
        let mut random = StdRng::seed_from_u64(buyer.into());
        admission.admit(reservation(buyer, quantity, amount), &mut random).unwrap()
    }

    #[test]
    fn an_order_with_a_price_is_held_and_a_free_one_is_paid() {
        let mut stocks = stocks(5);
        let mut admission = admission(&mut stocks);
        let outcome =
            |order: Order| (order.status, order.version, order.pay_by_ms, order.paid_at_ms);
        assert_eq!(outcome(admit(&mut admission, 1, 2, 700)), (Unpaid, 1, Some(65_000), None));
        assert_eq!(outcome(admit(&mut admission, 2, 1, 0)), (Paid, 1, None, Some(5_000)));
        assert_eq!(stocks.get(VARIANT), Stock { stock: 5, available: 2, held: 2 });
    }

    #[test]
    fn a_rejected_order_has_its_reason_and_does_not_count_as_the_buyers_one() {
        let mut stocks = stocks(2);
        let mut admission = admission(&mut stocks);
        admission.live_buyers.insert([9; 16]);
        let mut reason = |buyer, quantity| admit(&mut admission, buyer, quantity, 700).reason;
        assert_eq!(reason(9, 1).as_deref(), Some("already_ordered"));
        assert_eq!(reason(1, 3).as_deref(), Some("sold_out"));
        assert_eq!(reason(1, 2), None);
        assert_eq!(reason(1, 1).as_deref(), Some("already_ordered"), "before sold_out");
        assert_eq!(reason(2, 1).as_deref(), Some("sold_out"));
    }

    #[test]
    fn a_red_packet_is_empty_after_its_last_share() {
        let mut stocks = stocks(3);
        let mut admission = Admission { unclaimed: Some(100), ..admission(&mut stocks) };
        let shares = [1, 2, 3, 4].map(|buyer| admit(&mut admission, buyer, 1, 0).share);
        assert_eq!(shares.iter().flatten().sum::<i64>(), 100);
        assert_eq!((shares[3], admission.unclaimed), (None, Some(0)));
    }

    #[test]
    fn a_reservation_of_an_unknown_variant_becomes_no_order() {
        let unknown = Reservation { variant_id: VariantId(2), ..reservation(1, 1, 0) };
        let admitted = admission(&mut stocks(1)).admit(unknown, &mut StdRng::seed_from_u64(1));
        assert!(matches!(admitted, Err(Refusal::Invalid(_))));
    }

    #[test]
    fn what_the_tables_could_not_take_is_refused() {
        let sound = reservation(1, MAX_QUANTITY, 0);
        let of_buyer = |id: usize, email: usize, locale: usize| {
            let (email, locale) = (Some("e".repeat(email)), Some("l".repeat(locale)));
            let buyer = Buyer { kind: BuyerKind::Shop, id: "i".repeat(id), email, locale };
            Reservation { buyer: Some(buyer), ..sound.clone() }
        };
        let revival = Reservation { buyer: None, revival: true, ..sound.clone() };
        assert_eq!(check(&[sound.clone(), of_buyer(255, 254, 35), revival]), Ok(()));
        assert!(check(&[]).is_err());
        for unsound in [
            Reservation { order_id: OrderId(0), ..sound.clone() },
            Reservation { buyer: None, ..sound.clone() },
            reservation(1, 0, 0),
            reservation(1, MAX_QUANTITY + 1, 0),
            reservation(1, 1, -1),
            of_buyer(0, 1, 1),
            of_buyer(256, 1, 1),
            of_buyer(1, 255, 1),
            of_buyer(1, 1, 36),
        ] {
            assert!(check(&[sound.clone(), unsound.clone()]).is_err(), "{unsound:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_mix_of_reservations_oversells_or_serves_a_buyer_twice(
            stock in 0..20_i64,
            requests in prop::collection::vec((0..12_u8, 1..4_i64, 0..2_i64), 0..40),
        ) {
            let mut stocks = stocks(stock);
            let mut admission = admission(&mut stocks);
            let (mut left, mut held, mut winners) = (stock, 0, HashSet::new());
            for (buyer, quantity, amount) in requests {
                let order = admit(&mut admission, buyer, quantity, amount);
                let expected = match (quantity <= left && winners.insert(buyer), amount) {
                    (false, _) => (Rejected, None),
                    (true, 0) => (Paid, None),
                    (true, _) => (Unpaid, Some(65_000)),
                };
                prop_assert_eq!((order.status, order.pay_by_ms), expected);
                left -= if expected.0.is_live() { quantity } else { 0 };
                held += if expected.0 == Unpaid { quantity } else { 0 };
            }
            prop_assert_eq!(stocks.get(VARIANT), Stock { stock, available: left, held });
        }
    }
}
