//! A sale's stock figures, and how orders move them.

use std::collections::BTreeMap;

use seckill_proto::{Order, OrderStatus};

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stock {
    pub stock: i64,
    pub available: i64,
    pub held: i64,
}

/// By variant.
#[derive(Clone, Debug, Default)]
pub struct Stocks(pub BTreeMap<i64, Stock>);

impl Stocks {
    fn of(&mut self, variant_id: i64) -> Result<&mut Stock> {
        let stock = self.0.get_mut(&variant_id);
        stock.ok_or_else(|| Error::Invalid("variant_id: the sale has no such variant".into()))
    }

    pub fn covers(&self, variant_id: i64, quantity: i64) -> bool {
        self.0.get(&variant_id).is_some_and(|stock| stock.available >= quantity)
    }

    pub fn any_available(&self) -> bool {
        self.0.values().any(|stock| stock.available > 0)
    }

    pub fn total(&self, variant_id: i64) -> i64 {
        self.0.get(&variant_id).map_or(0, |stock| stock.stock)
    }

    pub fn set(&mut self, variant_id: i64, total: i64) -> Result<()> {
        let stock = self.of(variant_id)?;
        let taken = stock.stock - stock.available;
        if total < taken {
            return Err(Error::Conflict {
                code: "below_sold",
                detail: format!("stock: {taken} units are held or sold, so it cannot be {total}"),
            });
        }
        *stock = Stock { stock: total, available: total - taken, held: stock.held };
        Ok(())
    }

    /// Books the units of an order that has gone from `before` to its present status.
    pub fn book(&mut self, order: &Order, before: OrderStatus) -> Result<()> {
        let change = |counts: fn(OrderStatus) -> bool| {
            order.quantity * (i64::from(counts(order.status())) - i64::from(counts(before)))
        };
        let stock = self.of(order.variant_id)?;
        stock.available -= change(OrderStatus::is_live);
        stock.held += change(|status| status == OrderStatus::Unpaid);
        Ok(())
    }
}
