//! A buyer's entry in a raffle, or their place on a waiting list.

use std::{sync::Arc, time::Duration};

use axum::{Json, extract::State, http::StatusCode};
use seckill_platform::{clock, grpc};
use seckill_proto::Entry;
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    App, AppState,
    extract::{AnySale, Body, VisibleSale},
    problem::{Answer, Problem},
    purchases::PurchaseRequest,
    views::{EntryView, Id},
};
use crate::{
    Unavailable,
    desk::{ChangeError, Desk, Wish},
    eligibility,
    identity::SignedIn,
    traffic::ACCEPTED,
};

const NOT_SOLD_OUT: &str = "not_sold_out";
const JOIN_ATTEMPTS: usize = 10;
const JOIN_AGAIN_AFTER: Duration = Duration::from_millis(100);

/// Enter a raffle, or join the waiting list of a variant that is sold out.
///
/// The entry is on disk when the answer comes. Safe to send again.
#[utoipa::path(
    post, path = "/api/v1/sales/{sale}/entries", tag = "entries", security(("buyer" = [])),
    params(("sale" = Id, Path)), request_body = PurchaseRequest,
    responses(
        (status = 201, body = EntryView),
        (status = 200, body = EntryView, description = "The entry that the buyer already has."),
        (status = 403, description = "`invalid_pass`, `blocked` or `too_many_lapses`"),
        (status = 409, description = "`no_waiting_list`, `not_sold_out`, `already_entered`, \
            `already_ordered`, `full`, `not_started`, `ended` or `paused`"),
    ),
)]
pub async fn enter(
    State(app): AppState,
    who: SignedIn,
    VisibleSale(desk): VisibleSale,
    Body(request): Body<PurchaseRequest>,
) -> Answer<(StatusCode, Json<EntryView>)> {
    let now_ms = clock::now_ms();
    let entered = make_entry(&app, who, &desk, request, now_ms).await;
    let (entry, is_new) =
        entered.inspect_err(|refusal| desk.tally.count(refusal.label(), now_ms))?;
    if is_new && desk.offer().rules.is_raffle() {
        desk.tally.count(ACCEPTED, now_ms);
    }
    let status = if is_new { StatusCode::CREATED } else { StatusCode::OK };
    Ok((status, Json(EntryView::new(entry, &desk.offer()))))
}

async fn make_entry(
    app: &App,
    who: SignedIn,
    desk: &Arc<Desk>,
    request: PurchaseRequest,
    now_ms: i64,
) -> Answer<(Entry, bool)> {
    let (offer, holder) = (desk.offer(), who.holder);
    if !offer.rules.is_raffle() && !offer.rules.waiting_list {
        return Err(Problem::conflict("no_waiting_list", "this sale has no waiting list"));
    }
    let wish = request.into_wish(app, &offer, who, now_ms)?;
    let wanted = (wish.variant.id, wish.quantity);
    let entered = match offer.closed(now_ms) {
        Some(state) => Err(Problem::closed(state)),
        None => enter_if_allowed(desk, wish, now_ms).await,
    };
    let (entry, is_new) = match entered {
        // An earlier try may have got through.
        Err(refusal) if refusal.status().is_client_error() => {
            let stands = |entry: &Entry| offer.rules.is_raffle() || entry.state().is_open();
            (desk.entry_of(holder).await?.filter(stands).ok_or(refusal)?, false)
        }
        entered => entered?,
    };
    desk.end_turn(holder);
    if (entry.variant_id(), entry.quantity()) != wanted {
        return Err(Problem::conflict(
            "already_entered",
            "the buyer has an entry for another variant or quantity; withdraw it first",
        ));
    }
    Ok((entry, is_new))
}

async fn enter_if_allowed(desk: &Arc<Desk>, wish: Wish<'_>, now_ms: i64) -> Answer<(Entry, bool)> {
    let offer = desk.offer();
    let rules = offer.eligibility();
    if offer.sale.blocked > 0 || rules.max_lapses.is_some() {
        let standing = desk.standing(&wish.who.buyer).await?;
        eligibility::check_conduct(&rules, &standing)?;
        // Not left to the gate: the order may lapse on the way there, and that lapse was not counted.
        if let Some(order_id) = standing.live_order_id {
            let order = desk.order(order_id).await?.ok_or(Problem::not_found("order"))?;
            return Err(Problem::already_ordered(order.into()));
        }
    }
    if offer.rules.is_raffle() {
        return Ok(desk.enter(wish, now_ms).await?);
    }
    for _ in 0..JOIN_ATTEMPTS {
        desk.catch_up_together().await?;
        // The gate also knows of an order that is still queued.
        if let Some(order) = desk.order_of(wish.who.holder).await? {
            return Err(Problem::already_ordered(order.into()));
        }
        if desk.offer().units_left(Some(wish.variant.id)) > 0 {
            return Err(Problem::conflict(NOT_SOLD_OUT, "units are on sale; buy one instead"));
        }
        match desk.enter(wish.clone(), now_ms).await {
            // A unit has just been freed, or the last ones are taken and not committed yet.
            Err(ChangeError::Refused(status))
                if grpc::conflict_code(&status) == Some(NOT_SOLD_OUT) =>
            {
                tokio::time::sleep(JOIN_AGAIN_AFTER).await;
            }
            entered => return Ok(entered?),
        }
    }
    Err(Unavailable::new("the last units are still being sold", "commits are behind").into())
}

#[derive(Serialize, ToSchema)]
pub struct CurrentEntry {
    #[schema(required)]
    entry: Option<EntryView>,
}

/// The buyer's latest entry in this sale, if they have one.
#[utoipa::path(
    get, path = "/api/v1/sales/{sale}/entries/current", tag = "entries", security(("buyer" = [])),
    params(("sale" = Id, Path)), responses((status = 200, body = CurrentEntry)),
)]
pub async fn get_current_entry(
    who: SignedIn,
    AnySale(desk): AnySale,
) -> Answer<Json<CurrentEntry>> {
    let entry = desk.entry_of(who.holder).await?;
    Ok(Json(CurrentEntry { entry: entry.map(|entry| EntryView::new(entry, &desk.offer())) }))
}

/// Withdraw from the raffle, or leave the waiting list. Joining again leads to its end.
#[utoipa::path(
    delete, path = "/api/v1/sales/{sale}/entries/current", tag = "entries", security(("buyer" = [])),
    params(("sale" = Id, Path)),
    responses((status = 200, body = EntryView), (status = 409, description = "`wrong_status` or `drawing`")),
)]
pub async fn withdraw(who: SignedIn, AnySale(desk): AnySale) -> Answer<Json<EntryView>> {
    Ok(Json(EntryView::new(desk.withdraw(who.holder).await?, &desk.offer())))
}
