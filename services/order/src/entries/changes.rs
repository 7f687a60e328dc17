//! Entering and withdrawing, many to a transaction.

use std::collections::{HashMap, HashSet, hash_map};

use seckill_proto::{
    ChangeEntriesRequest, Entry, EntryResult, EntryResults, EntryState, MAX_PAGE, Reservation,
    entry_change::Kind, entry_result,
};

use super::{store, waiting_list};
use crate::{
    catalog::new_id,
    error::{Error, Result},
    ledger::{Ledger, LockedSale, check_reservations},
    orders, raffle,
    require::{require, require_in},
};

/// A draw sorts them all in memory, at about 100 bytes each.
const MAX_OPEN_ENTRIES: i64 = 2_000_000;

struct Changes<'a> {
    sale: &'a mut LockedSale,
    /// A raffle whose draw has begun.
    is_closed: bool,
    entries: HashMap<Vec<u8>, Entry>,
    /// Those whose row is to be written anew, or deleted if they are not in `entries`.
    changed: HashSet<Vec<u8>>,
    live_holders: HashSet<Vec<u8>>,
    last_places: HashMap<i64, i64>,
}

pub async fn make(ledger: &Ledger, request: ChangeEntriesRequest) -> Result<EntryResults> {
    require_in("changes", request.changes.len() as i64, 1..=MAX_PAGE as i64)?;
    let kinds: Option<Vec<Kind>> = request.changes.into_iter().map(|change| change.kind).collect();
    let kinds = kinds.ok_or_else(|| Error::Invalid("a change has no kind".into()))?;
    let mut sale = ledger.lock(request.sale_id).await?;
    let mut changes = Changes::load(&mut sale, &kinds).await?;
    let apply = |kind| match kind {
        Kind::Enter(wish) => changes.enter(wish),
        Kind::Withdraw(holder) => changes.withdraw(holder),
    };
    let mut results: Vec<Result<Entry>> = kinds.into_iter().map(apply).collect();
    let has_changed = changes.save().await?;
    waiting_list::add_positions(
        &mut sale.transaction,
        sale.id,
        results.iter_mut().flatten().collect(),
    )
    .await?;
    if has_changed {
        ledger.finish(sale).await?;
    }
    let result = |result: Result<Entry>| EntryResult {
        kind: Some(result.map_or_else(
            |error| entry_result::Kind::Refused(error.into()),
            entry_result::Kind::Done,
        )),
    };
    Ok(EntryResults { results: results.into_iter().map(result).collect() })
}

impl<'a> Changes<'a> {
    async fn load(sale: &'a mut LockedSale, kinds: &[Kind]) -> Result<Self> {
        let (mut holders, mut last_places) = (Vec::new(), HashMap::new());
        let transaction = &mut sale.transaction;
        for kind in kinds {
            match kind {
                Kind::Withdraw(holder) => holders.push(holder.clone()),
                Kind::Enter(wish) => {
                    holders.push(wish.holder.clone());
                    if !sale.rules.is_raffle()
                        && let hash_map::Entry::Vacant(last) = last_places.entry(wish.variant_id)
                    {
                        last.insert(
                            store::last_place(transaction, sale.id, wish.variant_id).await?,
                        );
                    }
                }
            }
        }
        let live_holders = orders::store::live_holders(
            transaction,
            sale.id,
            holders.iter().map(Vec::as_slice).collect(),
        )
        .await?;
        let entries = store::of_holders(transaction, sale.id, holders).await?;
        Ok(Self {
            is_closed: raffle::is_closed(sale).await?,
            entries: entries.into_iter().map(|entry| (entry.holder().to_vec(), entry)).collect(),
            changed: HashSet::new(),
            live_holders: live_holders.into_iter().collect(),
            last_places,
            sale,
        })
    }

    fn enter(&mut self, wish: Reservation) -> Result<Entry> {
        check_reservations(std::slice::from_ref(&wish))?;
        require(
            !wish.revival && self.sale.stocks.by_variant.contains_key(&wish.variant_id),
            || "variant_id: the sale has no such variant".into(),
        )?;
        let is_raffle = self.sale.rules.is_raffle();
        let has_order = self.live_holders.contains(&wish.holder);
        // A request that is sent again finds its entry, even if that has become an order meanwhile.
        let stands = |entry: &&Entry| {
            is_raffle
                || entry.state().is_open()
                || (has_order && entry.state() == EntryState::Ordered)
        };
        if let Some(entry) = self.entries.get(&wish.holder).filter(stands) {
            return Ok(entry.clone());
        }
        if has_order {
            return Err(Error::conflict("already_ordered", "the buyer has an order in this sale"));
        }
        if self.is_closed || self.sale.now_ms >= self.sale.ends_at_ms {
            return Err(Error::conflict("ended", "the sale has ended"));
        }
        if !is_raffle && !self.sale.rules.waiting_list {
            return Err(Error::conflict("no_waiting_list", "this sale has no waiting list"));
        }
        // The list is served only when a unit is freed, so nobody must wait for one that is free.
        if !is_raffle && self.sale.stocks.covers(wish.variant_id, 1) {
            return Err(Error::conflict("not_sold_out", "units are on sale; buy one instead"));
        }
        if self.sale.open_entries >= MAX_OPEN_ENTRIES {
            return Err(Error::conflict(
                "full",
                format!("the sale has {MAX_OPEN_ENTRIES} entries, which is the most"),
            ));
        }

        let mut entry = Entry { ticket: new_id(), ..Entry::default() };
        if is_raffle {
            entry.set_state(EntryState::Entered);
        } else {
            let last = self.last_places.entry(wish.variant_id).or_default();
            *last += 1;
            entry.place = *last;
            entry.set_state(EntryState::Waiting);
        }
        let holder = wish.holder.clone();
        entry.wish = Some(wish);
        self.sale.open_entries += 1;
        self.entries.insert(holder.clone(), entry.clone());
        self.changed.insert(holder);
        Ok(entry)
    }

    fn withdraw(&mut self, holder: Vec<u8>) -> Result<Entry> {
        let mut entry = self.entries.get(&holder).cloned().ok_or(Error::NotFound("entry"))?;
        let before = entry.state();
        entry.set_state(EntryState::Withdrawn);
        match before {
            EntryState::Entered if self.is_closed => {
                return Err(Error::conflict(
                    "drawing",
                    "the raffle is being drawn; try again afterwards",
                ));
            }
            // It was never part of the public list.
            EntryState::Entered => self.entries.remove(&holder),
            EntryState::Waiting => self.entries.insert(holder.clone(), entry.clone()),
            EntryState::Ordered => {
                return Err(Error::conflict(
                    "wrong_status",
                    "the entry has become an order; cancel that instead",
                ));
            }
            _ => return Ok(entry),
        };
        self.sale.open_entries -= 1;
        self.changed.insert(holder);
        Ok(entry)
    }

    /// Says whether there was anything to write.
    async fn save(mut self) -> Result<bool> {
        let entries =
            self.changed.iter().filter_map(|holder| self.entries.remove(holder)).collect();
        let (transaction, has_changed) = (&mut self.sale.transaction, !self.changed.is_empty());
        store::delete(transaction, self.sale.id, self.changed.into_iter().collect()).await?;
        store::insert(transaction, self.sale.id, entries).await?;
        Ok(has_changed)
    }
}
