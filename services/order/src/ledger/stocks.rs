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

#[derive(Clone, Debug, Default)]
pub struct Stocks {
    pub by_variant: BTreeMap<i64, Stock>,
    /// Units that this transaction has put on sale. Any others that are available may be promised
    /// to a purchase that is not committed yet.
    freed: BTreeMap<i64, i64>,
}

impl FromIterator<(i64, Stock)> for Stocks {
    fn from_iter<I: IntoIterator<Item = (i64, Stock)>>(stocks: I) -> Self {
        Self { by_variant: stocks.into_iter().collect(), freed: BTreeMap::new() }
    }
}

impl Stocks {
    fn of(&mut self, variant_id: i64) -> Result<&mut Stock> {
        let stock = self.by_variant.get_mut(&variant_id);
        stock.ok_or_else(|| Error::Invalid("variant_id: the sale has no such variant".into()))
    }

    pub fn covers(&self, variant_id: i64, quantity: i64) -> bool {
        self.get(variant_id).available >= quantity
    }

    pub fn any_available(&self) -> bool {
        self.by_variant.values().any(|stock| stock.available > 0)
    }

    pub fn get(&self, variant_id: i64) -> Stock {
        self.by_variant.get(&variant_id).copied().unwrap_or_default()
    }

    /// Each variant that has any, with its units.
    pub fn freed(&self) -> Vec<(i64, i64)> {
        let freed = self.freed.iter().map(|(&id, &units)| (id, units.min(self.get(id).available)));
        freed.filter(|(_, units)| *units > 0).collect()
    }

    /// For a sale in which nothing can be bought at the gate.
    pub fn free_all_available(&mut self) {
        self.freed = self.by_variant.iter().map(|(id, stock)| (*id, stock.available)).collect();
    }

    pub fn set(&mut self, variant_id: i64, total: i64) -> Result<()> {
        let stock = self.of(variant_id)?;
        let taken = stock.stock - stock.available;
        if total < taken {
            return Err(Error::conflict(
                "below_sold",
                format!("stock: {taken} units are held or sold, so it cannot be {total}"),
            ));
        }
        let added = total - stock.stock;
        *stock = Stock { stock: total, available: total - taken, held: stock.held };
        *self.freed.entry(variant_id).or_default() += added;
        Ok(())
    }

    /// Books the units of an order that has gone from `before` to its present status.
    pub fn book(&mut self, order: &Order, before: OrderStatus) -> Result<()> {
        let change = |counts: fn(OrderStatus) -> bool| {
            order.quantity * (i64::from(counts(order.status())) - i64::from(counts(before)))
        };
        let stock = self.of(order.variant_id)?;
        let taken = change(OrderStatus::is_live);
        stock.available -= taken;
        stock.held += change(|status| status == OrderStatus::Unpaid);
        if taken < 0 {
            *self.freed.entry(order.variant_id).or_default() -= taken;
        }
        Ok(())
    }
}
