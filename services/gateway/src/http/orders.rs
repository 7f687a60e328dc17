//! A buyer's own orders.

use std::{cmp::Reverse, collections::HashMap, time::Duration};

use axum::{Json, extract::State};
use futures_util::future::join_all;
use seckill_platform::clock;
use seckill_proto::{
    ListBuyerOrdersRequest, MAX_PAGE,
    change::{Kind, Metadata, Plain},
    order_change::Actor,
};
use serde::{Deserialize, Serialize};
use tokio::time::Instant;
use utoipa::{IntoParams, ToSchema};

use super::{
    AppState,
    extract::{AnySale, Body, OrderId, Paging, Params},
    problem::{Answer, Problem},
    views::{Id, OrderView, Page},
};
use crate::identity::SignedIn;

const MAX_WAIT_SECS: u64 = 30;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Polling {
    /// Seconds to hold the request while the order is `queued`.
    #[param(maximum = 30)]
    wait: Option<u64>,
}

/// Poll an order.
#[utoipa::path(
    get, path = "/api/v1/sales/{sale}/orders/{order}", tag = "orders", security(("buyer" = [])),
    params(("sale" = Id, Path), ("order" = Id, Path), Polling),
    responses((status = 200, body = OrderView)),
)]
pub async fn get_order(
    State(app): AppState,
    who: SignedIn,
    AnySale(desk): AnySale,
    OrderId(order_id): OrderId,
    Params(polling): Params<Polling>,
) -> Answer<Json<OrderView>> {
    let wait_secs = polling.wait.unwrap_or(0);
    if wait_secs > MAX_WAIT_SECS {
        return Err(Problem::invalid(format!("wait: must be at most {MAX_WAIT_SECS} seconds")));
    }
    let place = app.long_polls.try_acquire();
    let deadline = Instant::now() + Duration::from_secs(if place.is_ok() { wait_secs } else { 0 });
    let order =
        desk.await_order(order_id, Some(&who.holder), deadline, app.lifecycle.stopping()).await?;
    Ok(Json(order.ok_or_else(|| Problem::not_found("order"))?.into()))
}

#[derive(Serialize, ToSchema)]
pub struct CurrentOrder {
    #[schema(required)]
    order: Option<OrderView>,
}

/// The buyer's queued or live order in this sale, if they have one.
#[utoipa::path(
    get, path = "/api/v1/sales/{sale}/orders/current", tag = "orders", security(("buyer" = [])),
    params(("sale" = Id, Path)), responses((status = 200, body = CurrentOrder)),
)]
pub async fn get_current_order(
    State(app): AppState,
    who: SignedIn,
    AnySale(desk): AnySale,
) -> Answer<Json<CurrentOrder>> {
    // Asking the gate would load it again.
    let order = if desk.is_long_over() {
        let request = ListBuyerOrdersRequest {
            holder: who.holder.to_vec(),
            limit: MAX_PAGE as i64,
            after_id: None,
        };
        let orders = app.upstream.orders().list_buyer_orders(request).await?.into_inner().orders;
        orders.into_iter().find(|order| order.sale_id == desk.sale_id() && order.status().is_live())
    } else {
        desk.order_of(who.holder).await?
    };
    Ok(Json(CurrentOrder { order: order.map(Into::into) }))
}

/// Cancel an unpaid order. Its units go back on sale, and the buyer may buy again at once.
#[utoipa::path(
    post, path = "/api/v1/sales/{sale}/orders/{order}/cancel", tag = "orders", security(("buyer" = [])),
    params(("sale" = Id, Path), ("order" = Id, Path)),
    responses((status = 200, body = OrderView), (status = 409, description = "`wrong_status`")),
)]
pub async fn cancel_order(
    who: SignedIn,
    AnySale(desk): AnySale,
    OrderId(order_id): OrderId,
) -> Answer<Json<OrderView>> {
    Ok(Json(
        desk.change(order_id, Plain::Cancel.into(), Actor::Buyer(who.holder.into())).await?.into(),
    ))
}

#[derive(Deserialize, ToSchema)]
pub struct OrderPatch {
    /// Replaces the order's: up to 100 entries and 4 KiB, such as a name and an address.
    metadata: HashMap<String, String>,
}

/// Add details to an order.
#[utoipa::path(
    patch, path = "/api/v1/sales/{sale}/orders/{order}", tag = "orders", security(("buyer" = [])),
    params(("sale" = Id, Path), ("order" = Id, Path)), request_body = OrderPatch,
    responses((status = 200, body = OrderView)),
)]
pub async fn set_metadata(
    who: SignedIn,
    AnySale(desk): AnySale,
    OrderId(order_id): OrderId,
    Body(patch): Body<OrderPatch>,
) -> Answer<Json<OrderView>> {
    let change = Kind::SetMetadata(Metadata { entries: patch.metadata });
    Ok(Json(desk.change(order_id, change, Actor::Buyer(who.holder.into())).await?.into()))
}

/// The buyer's orders, newest first.
#[utoipa::path(
    get, path = "/api/v1/orders", tag = "orders", security(("buyer" = [])), params(Paging),
    responses((status = 200, body = Page<OrderView>)),
)]
pub async fn list_own_orders(
    State(app): AppState,
    who: SignedIn,
    Params(paging): Params<Paging>,
) -> Answer<Json<Page<OrderView>>> {
    let (limit, after_id, now_ms) = (paging.limit()?, paging.after(), clock::now_ms());
    let mut desks = app.catalog.desks()?;
    desks.retain(|desk| desk.is_in_season(now_ms));
    // Without the gate, the committed orders are still worth showing.
    let queued = join_all(desks.iter().map(|desk| desk.queued_order_of(who.holder))).await;
    let queued = queued.into_iter().filter_map(|found| found.ok().flatten());

    let request =
        ListBuyerOrdersRequest { holder: who.holder.to_vec(), limit: limit as i64 + 1, after_id };
    let mut orders = app.upstream.orders().list_buyer_orders(request).await?.into_inner().orders;
    orders.extend(queued.filter(|order| after_id.is_none_or(|after| order.id < after)));
    orders.sort_by_key(|order| Reverse((order.id, order.version)));
    orders.dedup_by_key(|order| order.id);
    Ok(Json(Page::of(orders, limit, |order| order.id, OrderView::from)))
}
