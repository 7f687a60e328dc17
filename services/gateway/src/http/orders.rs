//! A buyer's own orders.

use axum::{Json, extract::State, http::StatusCode, response::Response};
use seckill_api::{CurrentOrder, Id, OrderPatch, OrderView, Page};
use seckill_domain::Change;
use serde::Deserialize;
use utoipa::IntoParams;

use super::{
    AppState,
    extract::{Body, OrderInPath, OwnSale, Paging, Params},
    json::json_response,
    problem::Answer,
};
use crate::app::{identity::SignedIn, orders};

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
    OwnSale(sale): OwnSale,
    OrderInPath(order_id): OrderInPath,
    Params(polling): Params<Polling>,
) -> Answer<Response> {
    let order = orders::poll(&app, &sale, who.key, order_id, polling.wait.unwrap_or(0)).await?;
    Ok(json_response(StatusCode::OK, "application/json", &OrderView::from(order)))
}

/// The buyer's queued or live order in this sale, if they have one.
#[utoipa::path(
    get, path = "/api/v1/sales/{sale}/orders/current", tag = "orders", security(("buyer" = [])),
    params(("sale" = Id, Path)), responses((status = 200, body = CurrentOrder)),
)]
pub async fn get_current_order(
    State(app): AppState,
    who: SignedIn,
    OwnSale(sale): OwnSale,
) -> Answer<Json<CurrentOrder>> {
    let order = orders::current(&app, &sale, who.key).await?;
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
    OwnSale(sale): OwnSale,
    OrderInPath(order_id): OrderInPath,
) -> Answer<Json<OrderView>> {
    Ok(Json(orders::change(&sale, who.key, order_id, Change::Cancel).await?.into()))
}

/// Add details to an order.
#[utoipa::path(
    patch, path = "/api/v1/sales/{sale}/orders/{order}", tag = "orders", security(("buyer" = [])),
    params(("sale" = Id, Path), ("order" = Id, Path)), request_body = OrderPatch,
    responses((status = 200, body = OrderView)),
)]
pub async fn set_metadata(
    who: SignedIn,
    OwnSale(sale): OwnSale,
    OrderInPath(order_id): OrderInPath,
    Body(patch): Body<OrderPatch>,
) -> Answer<Json<OrderView>> {
    Ok(Json(orders::change(&sale, who.key, order_id, patch.into()).await?.into()))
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
    let limit = paging.limit()?;
    let orders = orders::list(&app, who.key, paging.after(), limit + 1).await?;
    Ok(Json(Page::of(orders, limit, |order| order.id, OrderView::from)))
}
