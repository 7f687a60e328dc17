//! Reservations become order rows, many to a transaction.

use std::{collections::HashSet, time::Instant};

use seckill_domain::{Order, OrderId, OrderStatus, Refusal, Reservation, SaleId, admission};
use seckill_platform::database::DatabaseError;

use crate::{
    error::Result,
    ledger::{
        Ledger, LockedSale,
        mailboxes::{self, claim_of},
        new_orders,
    },
    store::{
        global::erasures,
        sale::{mailboxes::insert as insert_mailboxes, order_updates, orders},
    },
};

/// Bounds how long a sale's lock is held, and the size of a log record.
pub const MAX_ORDERS_PER_TRANSACTION: usize = 2_048;

pub async fn check_and_commit(
    ledger: &Ledger,
    sale_id: SaleId,
    reservations: &[Reservation],
) -> Result<()> {
    admission::check(reservations)?;
    commit(ledger, sale_id, reservations.iter().collect()).await
}

/// For reservations that have passed [`admission::check`]. Safe to repeat, in whole or in part.
pub async fn commit(
    ledger: &Ledger,
    sale_id: SaleId,
    mut reservations: Vec<&Reservation>,
) -> Result<()> {
    reservations.sort_by_key(|reservation| reservation.order_id);
    reservations.dedup_by_key(|reservation| reservation.order_id);
    for batch in reservations.chunks(MAX_ORDERS_PER_TRANSACTION) {
        let started = Instant::now();
        if !commit_as_new(ledger, sale_id, batch).await? {
            commit_with_look_ups(ledger, sale_id, batch.to_vec()).await?;
        }
        ledger.observe_commit(batch.len(), started.elapsed());
    }
    Ok(())
}

/// Nearly always the ids are new and the buyers have no order, and looking costs as much as
/// inserting. So this leaves the check to the unique indexes. `false`, with nothing changed, if
/// the batch needs a closer look.
async fn commit_as_new(ledger: &Ledger, sale_id: SaleId, batch: &[&Reservation]) -> Result<bool> {
    if batch.iter().any(|reservation| reservation.revival) {
        return Ok(false);
    }
    let mut sale = ledger.lock(sale_id).await?;
    let orders = new_orders::admit(
        &mut sale,
        batch.iter().copied().cloned(),
        HashSet::new(),
        HashSet::new(),
    )?;
    // A rejected order is in no index on buyers, and might be given the wrong reason.
    if orders.iter().any(|order| !order.status.is_live()) {
        return Ok(false);
    }
    let claims: Vec<_> = batch.iter().filter_map(|it| claim_of(&sale.header.rules, it)).collect();
    let insert_all = async {
        insert_mailboxes(&mut sale.transaction, sale_id, &claims).await?;
        insert(&mut sale, orders).await
    };
    match insert_all.await {
        Err(DatabaseError::Duplicate) => return Ok(false),
        inserted => inserted?,
    }
    ledger.finish(sale).await.map(|()| true)
}

async fn commit_with_look_ups(
    ledger: &Ledger,
    sale_id: SaleId,
    mut batch: Vec<&Reservation>,
) -> Result<()> {
    let mut sale = ledger.lock(sale_id).await?;

    // The gateway that made such a claim has died, or must learn to ask again.
    let claims: Vec<_> =
        batch.extract_if(.., |reservation| reservation.exchange_of.is_some()).collect();
    let claimed_for = claims.iter().filter_map(|claim| claim.exchange_of).collect();
    order_updates::raise_versions(&mut sale.transaction, sale_id, claimed_for).await?;
    claims.into_iter().for_each(|claim| sale.release_claim(claim.clone()));

    // A known order's status is logged again: a gate that lost data may have it as pending.
    let ids: Vec<OrderId> = batch.iter().map(|reservation| reservation.order_id).collect();
    let known = orders::by_ids(&mut sale.transaction, sale_id, &ids).await?;
    known.iter().for_each(|order| sale.log(order, None));
    // That also clears a reservation for a revival, whose gateway must learn to ask again.
    let expired = known.iter().filter(|order| order.status == OrderStatus::Expired);
    let expired = expired.map(|order| order.id).collect();
    order_updates::raise_versions(&mut sale.transaction, sale_id, expired).await?;
    let known: HashSet<OrderId> = known.iter().map(|order| order.id).collect();
    batch.retain(|reservation| !known.contains(&reservation.order_id));

    if batch.iter().any(|reservation| reservation.revival) {
        return Err(Refusal::invalid("a revival names an order that does not exist").into());
    }

    let buyer_keys: Vec<_> = batch.iter().map(|reservation| reservation.buyer_key).collect();
    let live_buyers = orders::live_buyers(&mut sale.transaction, sale_id, &buyer_keys).await?;
    let without_mailbox = mailboxes::claim(&mut sale, &batch).await?;
    let orders =
        new_orders::admit(&mut sale, batch.into_iter().cloned(), live_buyers, without_mailbox)?;
    insert(&mut sale, orders).await?;
    ledger.finish(sale).await
}

/// Leaves out what names a buyer who was erased while the purchase was queued.
async fn insert(sale: &mut LockedSale, mut orders: Vec<Order>) -> Result<(), DatabaseError> {
    let Some(oldest_ms) = orders.iter().map(|order| order.created_at_ms).min() else {
        return Ok(());
    };
    let erased = erasures::since(&mut sale.transaction, oldest_ms).await?;
    for order in orders.iter_mut().filter(|_| !erased.is_empty()) {
        let Some(buyer) = &mut order.buyer else { continue };
        let keys =
            buyer.email.as_deref().map(erasures::key_of_email).into_iter().chain([order.buyer_key]);
        if keys.filter_map(|key| erased.get(&key)).any(|at_ms| order.created_at_ms <= *at_ms) {
            (buyer.id, buyer.email, buyer.locale) = Default::default();
        }
    }
    orders::insert(&mut sale.transaction, orders).await
}
