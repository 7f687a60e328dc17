//! The state of the whole system, and what each step does to it.

use crate::{
    Buyer, FOLLOWERS, MAX_ORDERS, OrderId,
    bounds::Bounds,
    gate::{Gate, Page},
    guard::{Guard, Guards},
    ledger::Ledger,
    step::{Fault, Step},
};

/// Where a purchase's message is.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub enum Stage {
    Reserved,
    Queued,
    /// Delivered, lost or never sent.
    Done,
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub struct Purchase {
    pub buyer: Buyer,
    pub stage: Stage,
    pub is_accepted: bool,
    pub lost_by_queue: bool,
    pub lost_by_redis: bool,
}

#[derive(Clone, Debug, Hash, PartialEq, Eq)]
pub struct World {
    pub gate: Gate,
    pub snapshot: Option<Gate>,
    pub ledger: Ledger,
    /// What each follower has read and not yet applied. Sorted, since followers are alike.
    pub pages: [Option<Page>; FOLLOWERS],
    pub left: Bounds,
    pub has_redis_lost_data: bool,
    purchases: [Option<Purchase>; MAX_ORDERS],
    /// Real epochs are random, and taken never to repeat.
    last_epoch: u8,
}

impl World {
    pub fn new(bounds: Bounds) -> Self {
        Self {
            gate: Gate::default(),
            snapshot: None,
            ledger: Ledger::new(bounds.stock),
            pages: [None; FOLLOWERS],
            left: bounds,
            has_redis_lost_data: false,
            purchases: [None; MAX_ORDERS],
            last_epoch: 0,
        }
    }

    pub fn purchases(&self) -> impl Iterator<Item = (OrderId, Purchase)> + use<> {
        (0..).zip(self.purchases.into_iter().flatten())
    }

    pub fn is_gate_level(&self) -> bool {
        self.gate.position.cursor == self.ledger.head()
    }

    /// Any pending record may be overdue. The sweeper follows the log first, so a sweep of an order
    /// whose entry is still ahead of the gate is a [`Fault::RepeatCommit`].
    pub fn sweeps(&self, guards: Guards) -> impl Iterator<Item = Step> {
        let can_sweep = self.gate.is_open && guards.has(Guard::SweeperCommitsPending);
        let is_due = move |order| self.is_gate_level() || self.ledger.row(order).is_none();
        let pending = self.gate.pending().map(|(order, _)| order);
        pending.filter(move |order| can_sweep && is_due(*order)).map(Step::Sweep)
    }

    /// Whether nothing more would change without a buyer or a fault. A sweeper that repeats itself
    /// to no effect counts as rest, or what it fails to clear would never be judged.
    pub fn is_at_rest(&self, guards: Guards) -> bool {
        self.is_gate_level()
            && self.pages == [None; FOLLOWERS]
            && self.purchases().all(|(_, purchase)| purchase.stage == Stage::Done)
            && self.sweeps(guards).all(|sweep| self.after(sweep, guards) == *self)
    }

    pub fn after(&self, step: Step, guards: Guards) -> Self {
        let mut next = self.clone();
        next.take(step, guards);
        next.forget_losses_of_committed_orders();
        next.merge_spent_pages(guards);
        next
    }

    fn take(&mut self, step: Step, guards: Guards) {
        match step {
            Step::Reserve(order, buyer) => self.reserve(order, buyer),
            Step::Publish(order) => self.update(order, |purchase| {
                (purchase.stage, purchase.is_accepted) = (Stage::Queued, true);
            }),
            Step::TimeOut(order) => self.time_out(order, guards),
            Step::Crash(order) | Step::LoseMessage(order) => self.update(order, |purchase| {
                (purchase.stage, purchase.lost_by_queue) = (Stage::Done, true);
            }),
            Step::Deliver(order) => {
                self.commit(order, guards);
                self.update(order, |purchase| purchase.stage = Stage::Done);
            }
            Step::Sweep(order) => self.commit(order, guards),
            Step::Cancel(order) => {
                self.left.cancels -= 1;
                self.ledger.cancel(order, self.buyer_of(order));
            }
            Step::ReadPage(page) => self.replace_page(None, Some(page)),
            Step::ApplyPage(page) => {
                self.gate.apply(page, &self.ledger.log, guards);
                self.replace_page(Some(page), None);
            }
            Step::Fault(fault) => self.suffer(fault, guards),
        }
    }

    fn reserve(&mut self, order: OrderId, buyer: Buyer) {
        self.left.orders -= 1;
        self.gate.reserve(order, buyer);
        self.purchases[usize::from(order)] = Some(Purchase {
            buyer,
            stage: Stage::Reserved,
            is_accepted: false,
            lost_by_queue: false,
            lost_by_redis: false,
        });
    }

    fn time_out(&mut self, order: OrderId, guards: Guards) {
        let keeps_unit = guards.has(Guard::TimeOutKeepsUnitTaken);
        if !keeps_unit {
            self.gate.give_back(order);
        }
        self.update(order, |purchase| {
            purchase.stage = Stage::Done;
            purchase.is_accepted = keeps_unit;
            purchase.lost_by_queue = true;
        });
    }

    fn suffer(&mut self, fault: Fault, guards: Guards) {
        self.left.faults -= u8::from(fault != Fault::RollBack);
        match fault {
            Fault::RepeatCommit(order) => self.commit(order, guards),
            Fault::RepeatReserve(order) => self.gate.reserve(order, self.buyer_of(order)),
            Fault::Repair => self.start_over(guards),
            // A missing gate refuses what a new one refuses, so the follower's next step is taken too.
            Fault::Flush => {
                self.lose_data(Gate::default());
                self.start_over(guards);
            }
            Fault::Snapshot => self.snapshot = Some(self.gate),
            Fault::RollBack => {
                if let Some(snapshot) = self.snapshot.take() {
                    self.lose_data(snapshot);
                }
            }
        }
    }

    fn start_over(&mut self, guards: Guards) {
        self.last_epoch += 1;
        self.gate.start_over(self.last_epoch, guards);
    }

    fn lose_data(&mut self, remains: Gate) {
        for (order, _) in self.gate.pending().filter(|(order, _)| !remains.is_pending(*order)) {
            self.update(order, |purchase| purchase.lost_by_redis = true);
        }
        self.gate = remains;
        self.has_redis_lost_data = true;
    }

    fn commit(&mut self, order: OrderId, guards: Guards) {
        self.ledger.commit(order, self.buyer_of(order), guards);
    }

    /// They excuse only a missing row, and would keep states apart that are otherwise the same.
    fn forget_losses_of_committed_orders(&mut self) {
        for (purchase, row) in self.purchases.iter_mut().zip(self.ledger.rows) {
            if let (Some(purchase), Some(_)) = (purchase, row) {
                (purchase.lost_by_queue, purchase.lost_by_redis) = (false, false);
            }
        }
    }

    /// Only a rollback moves the gate back, so a page from before both the gate and the snapshot
    /// can never match again. Which records it has then makes no difference.
    fn merge_spent_pages(&mut self, guards: Guards) {
        if guards.has(Guard::ApplyChecksPosition) && guards.has(Guard::StartOverTakesNewEpoch) {
            let earliest = self.snapshot.unwrap_or(self.gate).position.min(self.gate.position);
            for page in self.pages.iter_mut().flatten().filter(|page| page.from < earliest) {
                *page = Page::default();
            }
            self.pages.sort_unstable();
        }
    }

    fn replace_page(&mut self, old: Option<Page>, new: Option<Page>) {
        if let Some(page) = self.pages.iter_mut().find(|page| **page == old) {
            *page = new;
        }
        self.pages.sort_unstable();
    }

    fn buyer_of(&self, order: OrderId) -> Buyer {
        self.purchases[usize::from(order)].map_or(0, |purchase| purchase.buyer)
    }

    fn update(&mut self, order: OrderId, change: impl FnOnce(&mut Purchase)) {
        if let Some(purchase) = &mut self.purchases[usize::from(order)] {
            change(purchase);
        }
    }
}
