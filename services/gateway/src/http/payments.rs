//! The way to the checkout, and its report back.

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, StatusCode, header},
    response::Response,
};
use seckill_api::{Callback, Id, OrderView, PaymentChoice, WayToPay};
use seckill_domain::ProviderKind;

use super::{
    AppState,
    credentials::is_behind_tls,
    extract::{LinkKey, OrderInPath, OwnSale, RawBody, parse_json},
    json::json_response,
    problem::{Answer, Problem},
};
use crate::app::{
    App,
    orders::{self, Proof},
    payment::{self, PaymentRequest},
    providers::notifications,
};

/// What links start with: the public address, or else the scheme and host that a request came to.
pub fn origin_of(app: &App, request: &HeaderMap) -> String {
    let host = request.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or("localhost");
    let scheme = if is_behind_tls(app, request) { "https" } else { "http" };
    app.public_url.clone().unwrap_or_else(|| format!("{scheme}://{host}"))
}

/// Begin to pay, and find out where.
///
/// From then on the order's amount is fixed. Asking again gives the same session at a provider. After a 503, ask
/// again: the order is kept while it waits for the provider.
#[utoipa::path(
    post, path = "/api/v1/sales/{sale}/orders/{order}/payment", tag = "payments", security(("buyer" = [])),
    params(("sale" = Id, Path), ("order" = Id, Path), LinkKey), request_body = PaymentChoice,
    responses(
        (status = 200, body = WayToPay),
        (status = 409, description = "`wrong_status`, `checkout_incomplete`, `payment_pending`, `provider_refused` or `too_many_sessions`"),
    ),
)]
pub async fn start_payment(
    State(app): AppState,
    proof: Proof,
    OwnSale(sale): OwnSale,
    OrderInPath(order_id): OrderInPath,
    headers: HeaderMap,
    RawBody(body): RawBody,
) -> Answer<Json<WayToPay>> {
    // Release 0.1.0 took any body.
    let PaymentChoice { method } = parse_json(&body).unwrap_or_default();
    let browser = headers.get(header::USER_AGENT).and_then(|text| text.to_str().ok());
    let is_mobile = browser.is_some_and(|text| text.contains("Mobi"));
    let request = PaymentRequest { method, origin: origin_of(&app, &headers), is_mobile };
    let order = orders::own(&app, &sale, order_id, proof).await?;
    Ok(Json(payment::start(&app, &sale, order, request).await?))
}

/// Where Stripe sends its events.
///
/// Events about other things on the same account are acknowledged and ignored.
#[utoipa::path(
    post, path = "/api/v1/payments/stripe", tag = "payments", request_body = Object,
    params(("Stripe-Signature" = String, Header)), responses((status = 200, description = "Taken, or ignored.")),
)]
pub async fn from_stripe(
    State(app): AppState,
    headers: HeaderMap,
    RawBody(body): RawBody,
) -> Answer<&'static str> {
    Ok(notifications::receive(&app, ProviderKind::Stripe, &headers, &body).await?)
}

/// Where Alipay sends its notifications.
#[utoipa::path(
    post, path = "/api/v1/payments/alipay", tag = "payments",
    request_body(content = Object, content_type = "application/x-www-form-urlencoded"),
    responses((status = 200, body = String, description = "`success`")),
)]
pub async fn from_alipay(
    State(app): AppState,
    headers: HeaderMap,
    RawBody(body): RawBody,
) -> Answer<&'static str> {
    Ok(notifications::receive(&app, ProviderKind::Alipay, &headers, &body).await?)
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
