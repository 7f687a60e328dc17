//! The purchase. All that can be refused from memory is, before the gate is asked.

use std::sync::Arc;

use axum::{
    extract::State,
    http::{HeaderValue, StatusCode, header},
    response::Response,
};
use seckill_platform::clock;
use seckill_proto::{Order, Variant};
use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    App, AppState,
    extract::{Body, VisibleSale},
    problem::{Answer, Problem},
    views::{Id, OrderView, json_response},
};
use crate::{
    desk::{Desk, Offer, Purchase, SaleState, Wish},
    eligibility,
    gate::Holder,
    identity::SignedIn,
    traffic::ACCEPTED,
};

const REPEATED: &str = "repeated";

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

impl PurchaseRequest {
    /// Checks the pass, the variant and the quantity.
    pub fn into_wish<'a>(
        self,
        app: &App,
        offer: &'a Offer,
        who: SignedIn,
        now_ms: i64,
    ) -> Answer<Wish<'a>> {
        if !app.passes.is_valid(&self.pass, offer.sale.id, &who.holder, now_ms) {
            return Err(offer.closed(now_ms).map_or_else(Problem::invalid_pass, Problem::closed));
        }
        let variant = chosen_variant(offer, self.variant_id)?;
        let (quantity, most) = (self.quantity.unwrap_or(1), offer.terms.max_quantity);
        if !(1..=most).contains(&quantity) {
            return Err(Problem::invalid(format!(
                "quantity: must be from 1 to {most} in this sale"
            )));
        }
        Ok(Wish { who, variant, quantity })
    }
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
        (status = 403, description = "`invalid_pass`, `blocked` or `too_many_lapses`"),
        (status = 409, description = "`sold_out`, `insufficient_stock`, `not_started`, `ended`, \
            `paused`, `raffle`, `on_waiting_list`, or `already_ordered` with `order`"),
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
    let (offer, holder) = (desk.offer(), who.holder);
    let wish = request.into_wish(app, &offer, who, now_ms)?;
    let wanted = (wish.variant.id, wish.quantity);
    let purchase = match offer.closed(now_ms) {
        Some(state) if desk.is_halted() => return Err(Problem::closed(state)),
        // Somebody who bought at the last moment and lost the answer must still find the order.
        Some(state) => Box::pin(existing_or(desk, holder, Problem::closed(state))).await?,
        None if offer.terms.rules.is_none() && offer.sale.blocked == 0 => {
            desk.purchase(wish, now_ms).await?
        }
        None => {
            let purchase = Box::pin(purchase_under_rules(desk, &offer, wish, now_ms)).await;
            // A buyer who is to try again keeps their turn.
            if !purchase.as_ref().is_err_and(|problem| problem.status().is_server_error()) {
                desk.end_turn(holder);
            }
            purchase?
        }
    };
    match purchase {
        Purchase::New(order) => Ok((StatusCode::ACCEPTED, order)),
        Purchase::Existing(order) if (order.variant_id, order.quantity) == wanted => {
            Ok((StatusCode::OK, order))
        }
        Purchase::Existing(order) => Err(Problem::already_ordered((*order).into())),
        Purchase::SoldOut => Err(Problem::closed(SaleState::SoldOut)),
        Purchase::TooFew => {
            Err(Problem::conflict("insufficient_stock", "quantity: fewer units than that are left"))
        }
    }
}

async fn existing_or(desk: &Arc<Desk>, holder: Holder, refusal: Problem) -> Answer<Purchase> {
    Ok(Purchase::Existing(desk.order_of(holder).await?.ok_or(refusal)?.into()))
}

async fn purchase_under_rules(
    desk: &Arc<Desk>,
    offer: &Offer,
    wish: Wish<'_>,
    now_ms: i64,
) -> Answer<Purchase> {
    let (holder, rules) = (wish.who.holder, offer.eligibility());
    if offer.rules.is_raffle() {
        return Err(Problem::conflict("raffle", "this sale is a raffle; enter it instead"));
    }
    // An offer from the list could overtake a purchase by somebody who waits, and have it rejected.
    let may_be_waiting = offer.rules.waiting_list && offer.sale.open_entries > 0;
    if may_be_waiting && offer.units_left(Some(wish.variant.id)) == 0 {
        return existing_or(desk, holder, Problem::closed(SaleState::SoldOut)).await;
    }
    if offer.sale.blocked > 0 || rules.max_lapses.is_some() || may_be_waiting {
        let standing = desk.standing(&wish.who.buyer).await?;
        // Not left to the gate: the order may lapse on the way there, and that lapse was not counted.
        if let Some(order_id) = standing.live_order_id {
            return Ok(Purchase::Existing(
                desk.order(order_id).await?.ok_or(Problem::not_found("order"))?.into(),
            ));
        }
        if let Err(reason) = eligibility::check_conduct(&rules, &standing) {
            return existing_or(desk, holder, reason.into()).await;
        }
        if standing.waiting && offer.rules.waiting_list {
            return Err(Problem::conflict(
                "on_waiting_list",
                "the buyer is on the waiting list; leave it to buy",
            ));
        }
    }
    Ok(desk.purchase(wish, now_ms).await?)
}

pub fn chosen_variant(offer: &Offer, id: Option<Id>) -> Answer<&Variant> {
    match (id, offer.sale.variants.as_slice()) {
        (None, [only]) => Ok(only),
        (None, _) => Err(Problem::invalid("variant_id: this sale has several variants; name one")),
        (Some(Id(id)), _) => {
            offer.variant(id).ok_or(Problem::invalid("variant_id: this sale has no such variant"))
        }
    }
}
