//! Gives units to the entries that a draw or a waiting list has chosen.

use std::collections::HashSet;

use crate::{
    buyer::BuyerKey,
    entry::{Entry, EntryState},
    order::Reservation,
};

/// Decisions on a page of entries, to be written together.
pub struct Grants {
    barred: HashSet<BuyerKey>,
    pub decided: Vec<Entry>,
    /// What is to become orders.
    pub reservations: Vec<Reservation>,
}

impl Grants {
    /// `barred` are the buyers who have been blocked, or have got an order, since they entered.
    pub fn new(barred: HashSet<BuyerKey>) -> Self {
        Self { barred, decided: Vec::new(), reservations: Vec::new() }
    }

    /// As [`Self::give`], but at today's price for a unit if that is lower.
    pub fn give_at_most_at(&mut self, mut entry: Entry, units: i64, price: i64) -> i64 {
        let asked = &mut entry.reservation;
        asked.amount = asked.amount.min(price.saturating_mul(asked.quantity));
        self.give(entry, units)
    }

    /// Gives the entry up to `units`, at the price that it was made at, and says how many it took.
    pub fn give(&mut self, mut entry: Entry, units: i64) -> i64 {
        let asked = &entry.reservation;
        // An erased buyer could not be told.
        let is_erased = asked.buyer.as_ref().is_some_and(|buyer| buyer.id.is_empty());
        let mut quantity = 0;
        if is_erased || self.barred.contains(&asked.buyer_key) {
            entry.state = EntryState::PassedOver;
        } else {
            quantity = asked.quantity.min(units);
            let amount = asked.amount / asked.quantity * quantity;
            self.reservations.push(Reservation { quantity, amount, ..asked.clone() });
            entry.state = EntryState::Ordered;
        }
        self.decided.push(entry);
        quantity
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        buyer::{Buyer, BuyerKind},
        ids::TicketId,
    };

    /// For 3 units at 100 each.
    fn entry(key: u8, buyer_id: &str) -> Entry {
        let buyer = Buyer { kind: BuyerKind::Shop, id: buyer_id.into(), email: None, locale: None };
        let reservation = Reservation {
            buyer_key: [key; 16],
            buyer: Some(buyer),
            quantity: 3,
            amount: 300,
            ..Reservation::default()
        };
        let state = EntryState::Waiting;
        Entry { reservation, ticket: TicketId(1), state, place: 1, won: 0, position: None }
    }

    #[test]
    fn an_entry_gets_what_there_is_at_its_own_price() {
        let mut grants = Grants::new(HashSet::new());
        assert_eq!([grants.give(entry(1, "a"), 5), grants.give(entry(2, "b"), 2)], [3, 2]);
        let given: Vec<_> =
            grants.reservations.iter().map(|each| (each.quantity, each.amount)).collect();
        assert_eq!(given, [(3, 300), (2, 200)]);
        assert_eq!(grants.decided[1], Entry { state: EntryState::Ordered, ..entry(2, "b") });
    }

    #[test]
    fn the_barred_and_the_erased_are_passed_over() {
        let mut grants = Grants::new([[1; 16]].into());
        assert_eq!([grants.give(entry(1, "a"), 5), grants.give(entry(2, ""), 5)], [0, 0]);
        let states: Vec<_> = grants.decided.iter().map(|entry| entry.state).collect();
        assert_eq!((states, grants.reservations), (vec![EntryState::PassedOver; 2], vec![]));
    }
}
