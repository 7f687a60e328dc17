//! A buyer's entry in a raffle, or their place on a waiting list.

use axum::{Json, extract::State, http::StatusCode};
use seckill_api::{CurrentEntry, EntryView, Id, PurchaseRequest};
use seckill_domain::Entry;
use seckill_platform::clock;

use super::{
    AppState,
    extract::{Body, OwnSale, VisibleSale},
    problem::Answer,
};
use crate::{
    app::{
        entry::{self, Entered},
        identity::SignedIn,
    },
    sale::SaleRuntime,
};

fn view(entry: Entry, sale: &SaleRuntime) -> EntryView {
    EntryView::new(entry, &sale.snapshot(), clock::now_ms())
}

/// Enter a raffle, or join the waiting list of a variant that is sold out.
///
/// The entry is on disk when the answer comes. Safe to send again.
#[utoipa::path(
    post, path = "/api/v1/sales/{sale}/entries", tag = "entries", security(("buyer" = [])),
    params(("sale" = Id, Path)), request_body = PurchaseRequest,
    responses(
        (status = 201, body = EntryView),
        (status = 200, body = EntryView, description = "The entry that the buyer already has."),
        (status = 403, description = "`invalid_pass`, `blocked`, `mailbox_taken` or `too_many_lapses`"),
        (status = 409, description = "`no_waiting_list`, `not_sold_out`, `already_entered`, \
            `already_ordered`, `full`, `not_started`, `ended` or `paused`"),
    ),
)]
pub async fn enter(
    State(app): AppState,
    who: SignedIn,
    VisibleSale(sale): VisibleSale,
    Body(request): Body<PurchaseRequest>,
) -> Answer<(StatusCode, Json<EntryView>)> {
    let Entered { entry, is_new } = entry::enter(&app, &who, &sale, request).await?;
    let status = if is_new { StatusCode::CREATED } else { StatusCode::OK };
    Ok((status, Json(view(entry, &sale))))
}

/// The buyer's latest entry in this sale, if they have one.
#[utoipa::path(
    get, path = "/api/v1/sales/{sale}/entries/current", tag = "entries", security(("buyer" = [])),
    params(("sale" = Id, Path)), responses((status = 200, body = CurrentEntry)),
)]
pub async fn get_current_entry(
    who: SignedIn,
    OwnSale(sale): OwnSale,
) -> Answer<Json<CurrentEntry>> {
    let entry = entry::current(&sale, who.key).await?;
    Ok(Json(CurrentEntry { entry: entry.map(|entry| view(entry, &sale)) }))
}

/// Withdraw from the raffle, or leave the waiting list. Joining again leads to its end.
#[utoipa::path(
    delete, path = "/api/v1/sales/{sale}/entries/current", tag = "entries", security(("buyer" = [])),
    params(("sale" = Id, Path)),
    responses((status = 200, body = EntryView), (status = 409, description = "`wrong_status` or `drawing`")),
)]
pub async fn withdraw(who: SignedIn, OwnSale(sale): OwnSale) -> Answer<Json<EntryView>> {
    Ok(Json(view(entry::withdraw(&sale, who.key).await?, &sale)))
}
