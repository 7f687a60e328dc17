//! The public list of a raffle's entries.

use axum::{Json, extract::State};
use seckill_proto::{Entry, ListEntriesRequest};
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    App, AppState,
    extract::{Paging, Params, VisibleSale},
    problem::{Answer, Problem},
    views::{Id, Page},
};

#[derive(Serialize, ToSchema)]
#[schema(as = Ticket)]
pub struct TicketView {
    /// Only its entrant and the operators know whose it is.
    ticket: Id,
    variant_id: Id,
    quantity: i64,
    /// Units that the draw gave it.
    won: i64,
}

pub async fn page_of_entries<T>(
    app: &App,
    sale_id: i64,
    paging: Paging,
    view: impl FnMut(Entry) -> T,
) -> Answer<Json<Page<T>>> {
    let limit = paging.limit()?;
    let request = ListEntriesRequest {
        sale_id,
        limit: limit as i64 + 1,
        after_ticket: paging.after().unwrap_or(0),
    };
    let entries = app.upstream.entries().list_entries(request).await?.into_inner().entries;
    Ok(Json(Page::of(entries, limit, |entry| entry.ticket, view)))
}

/// A drawn raffle's entries, by ticket and without names. The sale has the seed.
#[utoipa::path(
    get, path = "/api/v1/sales/{sale}/raffle/tickets", tag = "entries", params(("sale" = Id, Path), Paging),
    responses((status = 200, body = Page<TicketView>), (status = 409, description = "`not_drawn`")),
)]
pub async fn list_tickets(
    State(app): AppState,
    VisibleSale(desk): VisibleSale,
    Params(paging): Params<Paging>,
) -> Answer<Json<Page<TicketView>>> {
    let offer = desk.offer();
    if offer.sale.raffle.as_ref().ok_or_else(|| Problem::not_found("raffle"))?.drawn_at_ms.is_none()
    {
        return Err(Problem::conflict("not_drawn", "the list is published with the draw"));
    }
    let view = |entry: Entry| TicketView {
        ticket: Id(entry.ticket),
        variant_id: Id(entry.variant_id()),
        quantity: entry.quantity(),
        won: entry.won,
    };
    page_of_entries(&app, desk.sale_id(), paging, view).await
}
