//! The way to the checkout, and its report back.

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, header},
};
use seckill_proto::{
    Named, Order, OrderStatus,
    change::{Kind, Report},
    order_change::Actor,
};
use serde::{Deserialize, Serialize};
use tonic::Code;
use utoipa::ToSchema;

use super::{
    App, AppState,
    credentials::is_behind_tls,
    extract::{AnySale, OrderId, RawBody, parse_json},
    pages::SANDBOX,
    problem::{Answer, Problem},
    views::{Id, OrderView},
};
use crate::{
    Unavailable,
    checkout::{self, Checkout},
    desk::ChangeError,
    identity::SignedIn,
};

#[derive(Serialize, ToSchema)]
pub struct WayToPay {
    /// Null if the seller has no checkout.
    #[schema(required)]
    pub payment_url: Option<String>,
    /// What to show the buyer in that case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instructions: Option<String>,
}

#[derive(Deserialize, ToSchema)]
pub enum CallbackType {
    #[serde(rename = "payment.succeeded")]
    PaymentSucceeded,
    #[serde(rename = "refund.succeeded")]
    RefundSucceeded,
}

#[derive(Deserialize, ToSchema)]
pub struct Callback {
    r#type: CallbackType,
    /// The checkout's own id, up to 255 bytes. A refund names the payment that it settles.
    payment_id: String,
    sale_id: Id,
    order_id: Id,
    amount: i64,
    currency: String,
}

pub fn way_to_pay(app: &App, order: &Order, request: &HeaderMap) -> WayToPay {
    let to = |url| WayToPay { payment_url: Some(url), instructions: None };
    match &app.checkout {
        Checkout::Shop { url, key } => to(checkout::signed_url(url, key, order)),
        Checkout::Sandbox => {
            let host = request
                .get(header::HOST)
                .and_then(|host| host.to_str().ok())
                .unwrap_or("localhost");
            let scheme = if is_behind_tls(app, request) { "https" } else { "http" };
            let base = app.public_url.clone().unwrap_or_else(|| format!("{scheme}://{host}"));
            to(format!("{base}{SANDBOX}{}", app.order_keys.order_path(order.sale_id, order.id)))
        }
        Checkout::ByHand { instructions } => {
            let fallback = || format!("Ask the seller how to pay, quoting order {}.", order.id);
            WayToPay {
                payment_url: None,
                instructions: Some(instructions.clone().unwrap_or_else(fallback)),
            }
        }
    }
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
    AnySale(desk): AnySale,
    OrderId(order_id): OrderId,
    headers: HeaderMap,
) -> Answer<Json<WayToPay>> {
    let order = desk.committed_order(order_id, Some(&who.holder)).await?;
    let order = order.ok_or_else(|| Problem::not_found("order"))?;
    if order.status() != OrderStatus::Unpaid {
        return Err(Problem::conflict(
            "wrong_status",
            format!("cannot pay: the order is {}", order.status().name()),
        ));
    }
    Ok(Json(way_to_pay(&app, &order, &headers)))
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
) -> Answer<Json<OrderView>> {
    let key = app
        .payment_key
        .as_ref()
        .ok_or(Problem::unauthenticated("SECKILL_PAYMENT_SECRET is not set"))?;
    key.verify(&headers, &body).map_err(Problem::unauthenticated)?;
    let Callback { r#type, payment_id, sale_id, order_id, amount, currency } = parse_json(&body)?;
    let report = Report { payment_id, amount, currency };
    let change = match r#type {
        CallbackType::PaymentSucceeded => Kind::PaymentSucceeded(report),
        CallbackType::RefundSucceeded => Kind::RefundSucceeded(report),
    };

    // A 404 would make a checkout give up on a report that has only overtaken what it is about.
    let unknown = || {
        Unavailable::new(
            "the order or the payment is not recorded",
            format_args!("order {}", order_id.0),
        )
    };
    let desk = app.catalog.desk(sale_id.0).await?.ok_or_else(unknown)?;
    match desk.change(order_id.0, change, Actor::Service("checkout".into())).await {
        Err(ChangeError::Refused(status)) if status.code() == Code::NotFound => {
            Err(unknown().into())
        }
        result => Ok(Json(result?.into())),
    }
}
