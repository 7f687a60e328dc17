//! A buyer's own orders.

use std::{cmp::Reverse, time::Duration};

use futures_util::future::join_all;
use seckill_api::OrderDetails;
use seckill_domain::{
    Actor, BuyerKey, Change, Order, OrderId, Refusal, SaleId, billing, limits::MAX_PAGE, validation,
};
use seckill_platform::{clock, links::TICKETS};
use tokio::time::Instant;

use super::{error::Result, state::App};
use crate::sale::SaleRuntime;

const MAX_WAIT_SECS: u64 = 30;
/// With more open sales, one that was idle is not asked. An order that another gateway has just taken
/// there is then listed once it is committed.
const MAX_IDLE_SALES_ASKED: usize = 32;
const NO_SUCH_ORDER: Refusal = Refusal::not_found("order");

/// Waits while the order is queued, unless too many polls are waiting already.
pub async fn poll(
    app: &App,
    sale: &SaleRuntime,
    buyer_key: BuyerKey,
    order_id: OrderId,
    wait_secs: u64,
) -> Result<Order> {
    if wait_secs > MAX_WAIT_SECS {
        return Err(
            Refusal::invalid(format!("wait: must be at most {MAX_WAIT_SECS} seconds")).into()
        );
    }
    let permit = app.long_polls.try_acquire();
    let deadline = Instant::now() + Duration::from_secs(if permit.is_ok() { wait_secs } else { 0 });
    let order =
        sale.lookups.await_order(order_id, Some(buyer_key), deadline, app.lifecycle.stopping());
    Ok(order.await?.ok_or(NO_SUCH_ORDER)?)
}

/// An order that is still queued is waited for, briefly.
pub async fn committed(
    sale: &SaleRuntime,
    buyer_key: BuyerKey,
    order_id: OrderId,
) -> Result<Order> {
    Ok(sale.lookups.committed_order(order_id, Some(buyer_key)).await?.ok_or(NO_SUCH_ORDER)?)
}

/// What lets somebody see an order, give its details and pay for it.
pub enum Proof {
    Buyer(BuyerKey),
    /// The `key` of the link in a mail.
    Link(String),
}

pub async fn own(app: &App, sale: &SaleRuntime, order_id: OrderId, proof: Proof) -> Result<Order> {
    let owner = match proof {
        Proof::Buyer(buyer_key) => Some(buyer_key),
        Proof::Link(key) if app.order_keys.opens(&key, sale.id().0, order_id.0) => None,
        Proof::Link(_) => return Err(NO_SUCH_ORDER.into()),
    };
    Ok(sale.lookups.committed_order(order_id, owner).await?.ok_or(NO_SUCH_ORDER)?)
}

pub async fn with_payments(app: &App, sale_id: SaleId, order_id: OrderId) -> Result<Order> {
    Ok(app
        .order_client
        .orders_by_id(sale_id, &[order_id], true)
        .await?
        .pop()
        .ok_or(NO_SUCH_ORDER)?)
}

/// With its payments. Only an order that has cost something and has been paid has a receipt.
pub async fn for_receipt(
    app: &App,
    sale_id: SaleId,
    order_id: OrderId,
    key: &str,
) -> Result<Order> {
    if !app.order_keys.opens_receipt(key, sale_id.0, order_id.0) {
        return Err(NO_SUCH_ORDER.into());
    }
    let order = with_payments(app, sale_id, order_id).await?;
    Ok(Some(order).filter(Order::has_receipt).ok_or(Refusal::not_found("receipt"))?)
}

pub async fn give_details(sale: &SaleRuntime, order: Order, typed: OrderDetails) -> Result<Order> {
    let terms =
        billing::terms_for(&order, sale.snapshot().rules().checkout.clone().unwrap_or_default());
    let checked = validation::check_details(
        &terms,
        order.bought_quantity(),
        typed.typed_at(clock::now_ms()),
    )?;
    let buyer = Actor::Buyer(order.buyer_key);
    Ok(sale.changes.apply_if_new(order, Change::SetDetails(Box::new(checked)), buyer).await?)
}

/// The buyer's queued or live order in this sale.
pub async fn current(app: &App, sale: &SaleRuntime, buyer_key: BuyerKey) -> Result<Option<Order>> {
    if !sale.is_long_over() {
        return Ok(sale.lookups.order_of(buyer_key).await?);
    }
    let orders = app.order_client.orders_of_buyer(buyer_key, None, MAX_PAGE).await?;
    Ok(orders.into_iter().find(|order| order.sale_id == sale.id() && order.status.is_live()))
}

pub async fn change(
    sale: &SaleRuntime,
    buyer_key: BuyerKey,
    order_id: OrderId,
    change: Change,
) -> Result<Order> {
    Ok(sale.changes.apply(order_id, change, Actor::Buyer(buyer_key)).await?)
}

/// Newest first: up to `limit` committed orders, and any that are still queued.
pub async fn list(
    app: &App,
    buyer_key: BuyerKey,
    after: Option<OrderId>,
    limit: usize,
) -> Result<Vec<Order>> {
    let (mut sales, now_ms) = (app.sales.all()?, clock::now_ms());
    sales.retain(|sale| sale.is_active(now_ms));
    if sales.len() > MAX_IDLE_SALES_ASKED {
        sales.retain(|sale| sale.follower.is_lively(now_ms));
    }
    // Without the gate, the committed orders are still worth showing.
    let queued = join_all(sales.iter().map(|sale| sale.lookups.queued_order_of(buyer_key))).await;
    let queued = queued.into_iter().filter_map(|found| found.ok().flatten());

    let mut orders = app.order_client.orders_of_buyer(buyer_key, after, limit).await?;
    orders.extend(queued.filter(|order| after.is_none_or(|after| order.id < after)));
    orders.sort_by_key(|order| Reverse((order.id, order.version)));
    orders.dedup_by_key(|order| order.id);
    Ok(orders)
}

/// For whoever has the link to its tickets.
pub async fn for_tickets(
    app: &App,
    sale: &SaleRuntime,
    order_id: OrderId,
    key: &str,
) -> Result<Order> {
    if !app.order_keys.is_key_for(key, TICKETS, sale.id().0, order_id.0) {
        return Err(NO_SUCH_ORDER.into());
    }
    Ok(sale
        .lookups
        .committed_order(order_id, None)
        .await?
        .filter(|order| !order.codes.is_empty())
        .ok_or(NO_SUCH_ORDER)?)
}
