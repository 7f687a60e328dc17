//! The gate in Redis. Each public method is one script.

use crate::{
    BUYERS, Buyer, MAX_ORDERS, OrderId,
    guard::{Guard, Guards},
    ledger::{Entry, Row, Status},
};

#[derive(Clone, Copy, Debug, Default, Hash, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub epoch: u8,
    pub cursor: u8,
}

/// What a follower has read. The log only grows, so numbers can stand for the records.
#[derive(Clone, Copy, Debug, Default, Hash, PartialEq, Eq, PartialOrd, Ord)]
pub struct Page {
    pub from: Position,
    pub last: u8,
    pub head: u8,
}

#[derive(Clone, Copy, Debug, Default, Hash, PartialEq, Eq)]
pub struct Gate {
    pub position: Position,
    pub is_open: bool,
    stock: i8,
    pub counter: i8,
    holders: [Option<OrderId>; BUYERS],
    pending: [Option<Buyer>; MAX_ORDERS],
}

impl Gate {
    pub fn holding(&self, buyer: Buyer) -> Option<OrderId> {
        self.holders[usize::from(buyer)]
    }

    pub fn is_pending(&self, order: OrderId) -> bool {
        self.pending[usize::from(order)].is_some()
    }

    pub fn pending(&self) -> impl Iterator<Item = (OrderId, Buyer)> + use<> {
        (0..).zip(self.pending).filter_map(|(order, buyer)| Some((order, buyer?)))
    }

    /// Every other answer to a purchase changes nothing, and so is no step of the model.
    pub fn has_unit_for(&self, buyer: Buyer) -> bool {
        self.is_open && self.holding(buyer).is_none() && self.counter > 0
    }

    pub fn reserve(&mut self, order: OrderId, buyer: Buyer) {
        self.set_holding(buyer, Some(order));
        self.pending[usize::from(order)] = Some(buyer);
    }

    /// The real gate has no such script; see [`Guard::TimeOutKeepsUnitTaken`].
    pub fn give_back(&mut self, order: OrderId) {
        if let Some(buyer) = self.pending[usize::from(order)].take()
            && self.holding(buyer) == Some(order)
        {
            self.set_holding(buyer, None);
        }
    }

    pub fn start_over(&mut self, new_epoch: u8, guards: Guards) {
        let old = std::mem::take(self);
        if guards.has(Guard::StartOverTakesNewEpoch) {
            self.position.epoch = new_epoch;
        }
        if guards.has(Guard::StartOverKeepsPending) {
            self.pending = old.pending;
        }
    }

    pub fn apply(&mut self, page: Page, log: &[Entry], guards: Guards) {
        if self.position != page.from && guards.has(Guard::ApplyChecksPosition) {
            return;
        }
        self.position.cursor = page.last;
        for entry in &log[usize::from(page.from.cursor)..usize::from(page.last)] {
            match *entry {
                Entry::Stock(stock) => {
                    self.counter += stock - self.stock;
                    self.stock = stock;
                }
                Entry::Order(order, row) => self.apply_order(order, row, guards),
            }
        }
        if !self.is_open && (page.last == page.head || !guards.has(Guard::GateOpensOnlyAtHead)) {
            self.is_open = true;
            if guards.has(Guard::OpeningSeatsPending) {
                self.seat_pending();
            }
        }
    }

    fn apply_order(&mut self, order: OrderId, Row { buyer, status }: Row, guards: Guards) {
        self.pending[usize::from(order)] = None;
        let held = self.holding(buyer);
        if status == Status::Live {
            if held.is_none() || guards.has(Guard::LiveEntryDisplacesHolder) {
                self.set_holding(buyer, Some(order));
            }
        } else if held == Some(order) || !guards.has(Guard::DeadEntryFreesOnlyItsOwnHolder) {
            self.set_holding(buyer, None);
        }
    }

    fn seat_pending(&mut self) {
        for (order, buyer) in self.pending() {
            if self.holding(buyer).is_none() {
                self.set_holding(buyer, Some(order));
            }
        }
    }

    fn set_holding(&mut self, buyer: Buyer, order: Option<OrderId>) {
        let displaced = std::mem::replace(&mut self.holders[usize::from(buyer)], order);
        self.counter += i8::from(displaced.is_some()) - i8::from(order.is_some());
    }
}
