//! A buyer's entry in a raffle, or their place on a waiting list.

use std::sync::Arc;

use axum::{Json, extract::State, http::StatusCode};
use seckill_platform::clock;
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
    desk::{Desk, Wish},
    eligibility,
    identity::SignedIn,
    traffic::ACCEPTED,
};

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
    let refusal = match offer.closed(now_ms) {
        Some(state) => Some(Problem::closed(state)),
        None => refusal(desk, &wish).await?,
    };
    let (entry, is_new) = match refusal {
        None => desk.enter(wish, now_ms).await?,
        // An earlier try may have got through.
        Some(refusal) => {
            let stands = |entry: &Entry| offer.rules.is_raffle() || entry.state().is_open();
            (desk.entry_of(holder).await?.filter(stands).ok_or(refusal)?, false)
        }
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

async fn refusal(desk: &Arc<Desk>, wish: &Wish<'_>) -> Answer<Option<Problem>> {
    let offer = desk.offer();
    let rules = offer.eligibility();
    if (offer.sale.blocked > 0 || rules.max_lapses.is_some())
        && let Err(reason) =
            eligibility::check_conduct(&rules, &desk.standing(&wish.who.buyer).await?)
    {
        return Ok(Some(reason.into()));
    }
    if offer.rules.is_raffle() {
        return Ok(None);
    }
    // The list is served only when a unit is freed, so nobody must join it for one that is on sale.
    desk.catch_up_together().await?;
    // The gate also knows of an order that is still queued.
    if let Some(order) = desk.order_of(wish.who.holder).await? {
        return Ok(Some(Problem::already_ordered(order.into())));
    }
    let is_on_sale = desk.offer().units_left(Some(wish.variant.id)) > 0;
    Ok(is_on_sale.then(|| Problem::conflict("not_sold_out", "units are on sale; buy one instead")))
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
