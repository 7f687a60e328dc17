//! The order service and its database. Each method is one transaction under the sale's lock.

use crate::{
    Buyer, MAX_ORDERS, OrderId,
    guard::{Guard, Guards},
};

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub enum Status {
    Live,
    Cancelled,
    Rejected,
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub struct Row {
    pub buyer: Buyer,
    pub status: Status,
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub enum Entry {
    Stock(i8),
    Order(OrderId, Row),
}

#[derive(Clone, Debug, Hash, PartialEq, Eq)]
pub struct Ledger {
    pub rows: [Option<Row>; MAX_ORDERS],
    /// Stands for the second row, which `rows` has no room for.
    pub has_inserted_twice: bool,
    pub available: i8,
    pub log: Vec<Entry>,
}

impl Ledger {
    pub fn new(stock: i8) -> Self {
        Self {
            rows: [None; MAX_ORDERS],
            has_inserted_twice: false,
            available: stock,
            log: vec![Entry::Stock(stock)],
        }
    }

    pub fn head(&self) -> u8 {
        self.log.len() as u8
    }

    pub fn row(&self, order: OrderId) -> Option<Row> {
        self.rows[usize::from(order)]
    }

    pub fn status(&self, order: OrderId) -> Option<Status> {
        self.row(order).map(|row| row.status)
    }

    pub fn live_orders(&self) -> impl Iterator<Item = (OrderId, Buyer)> {
        (0..).zip(self.rows).filter_map(|(order, row)| {
            row.filter(|row| row.status == Status::Live).map(|row| (order, row.buyer))
        })
    }

    pub fn commit(&mut self, order: OrderId, buyer: Buyer, guards: Guards) {
        if let Some(known) = self.row(order) {
            if guards.has(Guard::CommitSkipsKnownIds) {
                if guards.has(Guard::CommitLogsKnownIdsAgain) {
                    self.log.push(Entry::Order(order, known));
                }
                return;
            }
            self.has_inserted_twice = true;
        }
        let has_ordered = self.live_orders().any(|(_, holder)| holder == buyer);
        if (has_ordered && guards.has(Guard::CommitChecksOneEach))
            || (self.available < 1 && guards.has(Guard::CommitChecksStock))
        {
            self.write(order, Row { buyer, status: Status::Rejected });
        } else {
            self.available -= 1;
            self.write(order, Row { buyer, status: Status::Live });
        }
    }

    /// An expiry and a refund do the same to the stock and the log.
    pub fn cancel(&mut self, order: OrderId, buyer: Buyer) {
        self.available += 1;
        self.write(order, Row { buyer, status: Status::Cancelled });
    }

    fn write(&mut self, order: OrderId, row: Row) {
        self.rows[usize::from(order)] = Some(row);
        self.log.push(Entry::Order(order, row));
    }
}
