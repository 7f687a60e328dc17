//! The pass and the purchase. All that can be refused from memory is, before the gate is asked.

use std::sync::Arc;

use axum::{
    Json,
    extract::State,
    http::{HeaderValue, StatusCode, header},
    response::Response,
};
use seckill_platform::clock;
use seckill_proto::{Order, Variant};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    App, AppState,
    extract::{Body, VisibleSale},
    problem::{Answer, Problem},
    views::{Id, OrderView, Time, json_response},
};
use crate::{
    desk::{Desk, Offer, Purchase, SaleState, Wish},
    identity::SignedIn,
    traffic::ACCEPTED,
};

const REPEATED: &str = "repeated";

#[derive(Deserialize, ToSchema)]
pub struct PassRequest {}

#[derive(Serialize, ToSchema)]
pub struct Pass {
    pass: String,
    expires_at: Time,
}

#[derive(Deserialize, ToSchema)]
pub struct PurchaseRequest {
    #[serde(default)]
    #[schema(required)]
    pass: String,
    /// May be left out if the sale has one variant.
    variant_id: Option<Id>,
    #[schema(minimum = 1, default = 1)]
    quantity: Option<i64>,
}

/// Get a pass.
///
/// It is bound to this buyer and this sale, and good for 10 minutes and any number of tries.
/// It is also issued while the sale is sold out, since units come back.
#[utoipa::path(
    post, path = "/api/v1/sales/{sale}/passes", tag = "orders", security(("buyer" = [])),
    params(("sale" = Id, Path)), request_body = PassRequest,
    responses((status = 201, body = Pass), (status = 409, description = "`not_started`, `ended` or `paused`")),
)]
pub async fn issue_pass(
    State(app): AppState,
    who: SignedIn,
    VisibleSale(desk): VisibleSale,
    _: Body<PassRequest>,
) -> Answer<(StatusCode, Json<Pass>)> {
    let now_ms = clock::now_ms();
    if let Some(state) = desk.offer().closed(now_ms) {
        let refusal = Problem::closed(state);
        desk.tally.count(refusal.label(), now_ms);
        return Err(refusal);
    }
    let (pass, expires_ms) = app.passes.issue(desk.sale_id(), &who.holder, now_ms);
    Ok((StatusCode::CREATED, Json(Pass { pass, expires_at: Time(expires_ms) })))
}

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
        (status = 403, description = "`invalid_pass`"),
        (status = 409, description = "`sold_out`, `insufficient_stock`, `not_started`, `ended`, \
            `paused`, or `already_ordered` with `order`"),
    ),
)]
pub async fn purchase(
    State(app): AppState,
    who: SignedIn,
    VisibleSale(desk): VisibleSale,
    Body(request): Body<PurchaseRequest>,
) -> Answer<Response> {
    let now_ms = clock::now_ms();
    let answer = buy(&app, who, &desk, request, now_ms).await;
    let outcome = match &answer {
        Ok((StatusCode::ACCEPTED, _)) => ACCEPTED,
        Ok(_) => REPEATED,
        Err(problem) => problem.label(),
    };
    app.purchases.add(outcome, 1);
    if outcome != REPEATED {
        desk.tally.count(outcome, now_ms);
    }
    let (status, order) = answer?;
    let location = format!("/api/v1/sales/{}/orders/{}", order.sale_id, order.id);
    let mut response = json_response(status, "application/json", &OrderView::from(*order));
    response
        .headers_mut()
        .extend(HeaderValue::try_from(location).map(|location| (header::LOCATION, location)));
    Ok(response)
}

async fn buy(
    app: &App,
    who: SignedIn,
    desk: &Arc<Desk>,
    request: PurchaseRequest,
    now_ms: i64,
) -> Answer<(StatusCode, Box<Order>)> {
    let offer = desk.offer();
    let closed = offer.closed(now_ms);
    if !app.passes.is_valid(&request.pass, desk.sale_id(), &who.holder, now_ms) {
        return Err(closed.map_or_else(Problem::invalid_pass, Problem::closed));
    }
    let variant = chosen_variant(&offer, request.variant_id)?;
    let (quantity, most) = (request.quantity.unwrap_or(1), offer.terms.max_quantity);
    if !(1..=most).contains(&quantity) {
        return Err(Problem::invalid(format!("quantity: must be from 1 to {most} in this sale")));
    }

    let purchase = match closed {
        Some(state) if desk.is_halted() => return Err(Problem::closed(state)),
        // Somebody who bought at the last moment and lost the answer must still find the order.
        Some(state) => Purchase::Existing(
            Box::pin(desk.order_of(who.holder)).await?.ok_or(Problem::closed(state))?.into(),
        ),
        None => desk.purchase(Wish { who, variant, quantity }, now_ms).await?,
    };
    match purchase {
        Purchase::New(order) => Ok((StatusCode::ACCEPTED, order)),
        Purchase::Existing(order)
            if (order.variant_id, order.quantity) == (variant.id, quantity) =>
        {
            Ok((StatusCode::OK, order))
        }
        Purchase::Existing(order) => Err(Problem::already_ordered((*order).into())),
        Purchase::SoldOut => Err(Problem::closed(SaleState::SoldOut)),
        Purchase::TooFew => {
            Err(Problem::conflict("insufficient_stock", "quantity: fewer units than that are left"))
        }
    }
}

fn chosen_variant(offer: &Offer, id: Option<Id>) -> Answer<&Variant> {
    match (id, offer.sale.variants.as_slice()) {
        (None, [only]) => Ok(only),
        (None, _) => Err(Problem::invalid("variant_id: this sale has several variants; name one")),
        (Some(Id(id)), _) => {
            offer.variant(id).ok_or(Problem::invalid("variant_id: this sale has no such variant"))
        }
    }
}
