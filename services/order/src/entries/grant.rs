//! Turns entries into orders.

use std::collections::HashSet;

use seckill_proto::{Entry, EntryState, OrderSource, Reservation};

use super::store;
use crate::{
    error::Result,
    ledger::{LockedSale, make_orders},
    lists, orders,
};

/// Decisions on a page of entries, written together.
pub struct Grants {
    /// Holders who have been blocked, or have got an order, since they entered.
    barred: HashSet<Vec<u8>>,
    decided: Vec<Entry>,
    wishes: Vec<Reservation>,
}

impl Grants {
    pub async fn among(sale: &mut LockedSale, entries: &[Entry]) -> Result<Self> {
        let holders = entries.iter().map(Entry::holder).collect();
        let live_holders =
            orders::store::live_holders(&mut sale.transaction, sale.id, holders).await?;
        let mut barred: HashSet<_> = live_holders.into_iter().collect();
        if sale.blocked > 0 {
            let wishes = || entries.iter().filter_map(|entry| entry.wish.as_ref());
            let members = lists::Members::among(
                &mut sale.transaction,
                sale.id,
                wishes().flat_map(|wish| &wish.buyer),
            )
            .await?;
            let blocked =
                wishes().filter(|wish| wish.buyer.iter().any(|buyer| members.blocks(buyer)));
            barred.extend(blocked.map(|wish| wish.holder.clone()));
        }
        // An erased buyer could not be told.
        let erased = entries
            .iter()
            .flat_map(|entry| &entry.wish)
            .filter(|wish| wish.buyer.iter().any(|buyer| buyer.id.is_empty()));
        barred.extend(erased.map(|wish| wish.holder.clone()));
        Ok(Self { barred, decided: Vec::new(), wishes: Vec::new() })
    }

    /// Gives the entry up to `units`, at the price that it was made at, and says how many it took.
    pub fn give(&mut self, mut entry: Entry, units: i64) -> i64 {
        let wish = entry.wish.clone().filter(|wish| !self.barred.contains(&wish.holder));
        let quantity = wish.as_ref().map_or(0, |wish| wish.quantity.min(units));
        entry.set_state(if wish.is_some() { EntryState::Ordered } else { EntryState::PassedOver });
        self.wishes.extend(wish.map(|wish| Reservation {
            quantity,
            amount: wish.amount / wish.quantity * quantity,
            ..wish
        }));
        self.decided.push(entry);
        quantity
    }

    pub async fn write(mut self, sale: &mut LockedSale, source: OrderSource) -> Result<()> {
        sale.open_entries -= self.decided.len() as i64;
        self.wishes.iter_mut().for_each(|wish| wish.created_at_ms = sale.now_ms);
        store::update(&mut sale.transaction, sale.id, self.decided).await?;
        make_orders(sale, &self.wishes, source).await
    }
}
