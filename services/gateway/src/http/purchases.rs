//! The purchase.

use axum::{
    extract::State,
    http::{HeaderValue, StatusCode, header},
    response::Response,
};
use seckill_api::{Id, OrderView, PurchaseRequest};
use seckill_domain::purchase::Purchased;

use super::{
    AppState,
    extract::{Body, VisibleSale},
    json::json_response,
    problem::Answer,
};
use crate::app::{self, identity::SignedIn};

/// Buy.
///
/// Safe to send again: a buyer who has an order gets that order.
#[utoipa::path(
    post, path = "/api/v1/sales/{sale}/orders", tag = "orders", security(("buyer" = [])),
    params(("sale" = Id, Path)), request_body = PurchaseRequest,
    responses(
        (status = 202, body = OrderView, description = "A new order, queued.",
            headers(("Location" = String, description = "Where to poll it."))),
        (status = 200, body = OrderView, description = "The order that the buyer already has."),
        (status = 403, description = "`invalid_pass`, `blocked`, `mailbox_taken` or `too_many_lapses`"),
        (status = 409, description = "`sold_out`, `insufficient_stock`, `not_started`, `ended`, \
            `paused`, `price_changed`, `raffle`, `on_waiting_list`, or `already_ordered` with `order`"),
    ),
)]
pub async fn purchase(
    State(app): AppState,
    who: SignedIn,
    VisibleSale(sale): VisibleSale,
    Body(request): Body<PurchaseRequest>,
) -> Answer<Response> {
    let Purchased { order, is_new } = app::purchase::buy(&app, who, &sale, request).await?;
    let status = if is_new { StatusCode::ACCEPTED } else { StatusCode::OK };
    let location = format!("/api/v1/sales/{}/orders/{}", order.sale_id, order.id);
    let mut response = json_response(status, "application/json", &OrderView::from(*order));
    response
        .headers_mut()
        .extend(HeaderValue::try_from(location).map(|location| (header::LOCATION, location)));
    Ok(response)
}
