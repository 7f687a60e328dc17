//! Reservations become order rows, many to a transaction.

use std::{collections::HashSet, time::Instant};

use seckill_platform::database::DatabaseError;
use seckill_proto::{Event, Order, OrderSource, OrderStatus, Reservation};

use super::{Ledger, LockedSale, admission::Admission};
use crate::{
    error::{Error, Result},
    orders::store,
};

/// Bounds how long a sale's lock is held, and the size of a log record.
pub(super) const MAX_ORDERS_PER_TRANSACTION: usize = 2_048;

impl Ledger {
    /// Safe to repeat, in whole or in part.
    pub(super) async fn commit_reservations(
        &self,
        sale_id: i64,
        mut reservations: Vec<&Reservation>,
    ) -> Result<()> {
        reservations.sort_by_key(|reservation| reservation.order_id);
        reservations.dedup_by_key(|reservation| reservation.order_id);
        for batch in reservations.chunks(MAX_ORDERS_PER_TRANSACTION) {
            let started = Instant::now();
            if !self.commit_as_new(sale_id, batch).await? {
                self.commit_batch(sale_id, batch.to_vec()).await?;
            }
            self.commit_sizes.observe(batch.len() as f64);
            self.commit_seconds.observe(started.elapsed().as_secs_f64());
        }
        Ok(())
    }

    /// Nearly always the ids are new and the buyers have no order, and looking costs as much as
    /// inserting. So this leaves the check to the unique indexes. `false`, with nothing changed, if
    /// the batch needs a closer look.
    async fn commit_as_new(&self, sale_id: i64, batch: &[&Reservation]) -> Result<bool> {
        if batch.iter().any(|reservation| reservation.revival) {
            return Ok(false);
        }
        let mut sale = self.lock(sale_id).await?;
        let orders = admit(&mut sale, batch, HashSet::new())?;
        // A rejected order is in no index on buyers, and might be given the wrong reason.
        if orders.iter().any(|order| !order.status().is_live()) {
            return Ok(false);
        }
        match store::insert(&mut sale.transaction, orders).await {
            Err(DatabaseError::Duplicate) => return Ok(false),
            inserted => inserted?,
        }
        self.finish(sale).await.map(|()| true)
    }

    async fn commit_batch(&self, sale_id: i64, mut batch: Vec<&Reservation>) -> Result<()> {
        let mut sale = self.lock(sale_id).await?;

        // A known order's status is logged again: a gate that lost data may have it as pending.
        let ids: Vec<i64> = batch.iter().map(|reservation| reservation.order_id).collect();
        let known = store::load(&mut sale.transaction, store::by_ids(sale_id, &ids)).await?;
        known.iter().for_each(|order| sale.log(order, Event::Unspecified));
        // That also clears a reservation for a revival, whose gateway must learn to ask again.
        let expired = known.iter().filter(|order| order.status() == OrderStatus::Expired);
        store::raise_versions(
            &mut sale.transaction,
            sale_id,
            expired.map(|order| order.id).collect(),
        )
        .await?;
        let known: HashSet<i64> = known.iter().map(|order| order.id).collect();
        batch.retain(|reservation| !known.contains(&reservation.order_id));

        if batch.iter().any(|reservation| reservation.revival) {
            return Err(Error::Invalid("a revival names an order that does not exist".into()));
        }

        let holders = batch.iter().map(|reservation| reservation.holder.as_slice()).collect();
        let live_holders = store::live_holders(&mut sale.transaction, sale_id, holders).await?;
        let orders = admit(&mut sale, &batch, live_holders.into_iter().collect())?;
        store::insert(&mut sale.transaction, orders).await?;
        self.finish(sale).await
    }
}

/// For wishes that have waited as entries. The caller has checked that their units are free and that
/// their buyers have no order.
pub async fn make_orders(
    sale: &mut LockedSale,
    wishes: &[Reservation],
    source: OrderSource,
) -> Result<()> {
    let mut orders = admit(sale, &wishes.iter().collect::<Vec<_>>(), HashSet::new())?;
    orders.iter_mut().for_each(|order| order.set_source(source));
    Ok(store::insert(&mut sale.transaction, orders).await?)
}

/// Books and logs the orders, which are still to be inserted.
fn admit(
    sale: &mut LockedSale,
    batch: &[&Reservation],
    live_holders: HashSet<Vec<u8>>,
) -> Result<Vec<Order>> {
    let mut admission = Admission {
        sale_id: sale.id,
        now_ms: sale.now_ms,
        pay_within_secs: sale.pay_within_secs,
        stocks: &mut sale.stocks,
        live_holders,
        unclaimed: sale.rules.is_red_packet().then(|| sale.rules.packet_total - sale.claimed),
    };
    let orders = batch.iter().map(|&reservation| admission.admit(reservation.clone()));
    let orders = orders.collect::<Result<Vec<_>>>()?;
    for order in &orders {
        sale.claimed += order.share();
        let rejected = order.status() == OrderStatus::Rejected;
        sale.log(order, if rejected { Event::Rejected } else { Event::Created });
    }
    Ok(orders)
}
