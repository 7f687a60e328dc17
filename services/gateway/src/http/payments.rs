//! The way to the checkout, and its report back.

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, StatusCode, header},
    response::Response,
};
use seckill_api::{Callback, Id, OrderView, WayToPay};

use super::{
    AppState,
    credentials::is_behind_tls,
    extract::{AnySale, OrderInPath, RawBody, parse_json},
    json::json_response,
    problem::{Answer, Problem},
};
use crate::app::{App, identity::SignedIn, payment};

/// The scheme and host that a request came to.
pub fn origin_of(app: &App, request: &HeaderMap) -> String {
    let host = request.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or("localhost");
    let scheme = if is_behind_tls(app, request) { "https" } else { "http" };
    format!("{scheme}://{host}")
}

/// Find out where to pay.
#[utoipa::path(
    post, path = "/api/v1/sales/{sale}/orders/{order}/payment", tag = "payments", security(("buyer" = [])),
    params(("sale" = Id, Path), ("order" = Id, Path)),
    responses((status = 200, body = WayToPay), (status = 409, description = "`wrong_status`")),
)]
pub async fn start_payment(
    State(app): AppState,
    who: SignedIn,
    AnySale(sale): AnySale,
    OrderInPath(order_id): OrderInPath,
    headers: HeaderMap,
) -> Answer<Json<WayToPay>> {
    Ok(Json(payment::start(&app, &sale, who.key, order_id, &origin_of(&app, &headers)).await?))
}

/// Report a payment or a refund.
///
/// Signed as Standard Webhooks specifies, with `SECKILL_PAYMENT_SECRET`. Safe to repeat. A payment
/// that cannot be applied is recorded as owed back. A 503 may mean that the order or the payment is
/// not recorded yet: send it again.
#[utoipa::path(
    post, path = "/api/v1/payments/callback", tag = "payments", request_body = Callback,
    params(("webhook-id" = String, Header), ("webhook-timestamp" = i64, Header), ("webhook-signature" = String, Header)),
    responses((status = 200, body = OrderView), (status = 409, description = "`payment_taken`, by another order")),
)]
pub async fn callback(
    State(app): AppState,
    headers: HeaderMap,
    RawBody(body): RawBody,
) -> Answer<Response> {
    let key = app
        .payment_key
        .as_ref()
        .ok_or(Problem::unauthenticated("SECKILL_PAYMENT_SECRET is not set"))?;
    key.verify(&headers, &body).map_err(Problem::unauthenticated)?;
    let report = parse_json(&body)?;
    drop((headers, body));
    let order = payment::record(&app, report).await?;
    Ok(json_response(StatusCode::OK, "application/json", &OrderView::from(order)))
}
