//! The public list of a raffle's entries.

use axum::{Json, extract::State};
use seckill_api::{Id, Page, TicketView};

use super::{
    AppState,
    extract::{Paging, Params, VisibleSale},
    problem::Answer,
};
use crate::app::entry;

/// A drawn raffle's entries, by ticket and without names. The sale has the seed.
#[utoipa::path(
    get, path = "/api/v1/sales/{sale}/raffle/tickets", tag = "entries", params(("sale" = Id, Path), Paging),
    responses((status = 200, body = Page<TicketView>), (status = 409, description = "`not_drawn`")),
)]
pub async fn list_tickets(
    State(app): AppState,
    VisibleSale(sale): VisibleSale,
    Params(paging): Params<Paging>,
) -> Answer<Json<Page<TicketView>>> {
    entry::check_list_is_public(&sale)?;
    let limit = paging.limit()?;
    let entries = entry::list(&app, &sale, paging.after(), limit + 1).await?;
    Ok(Json(Page::of(entries, limit, |entry| entry.ticket, TicketView::from)))
}
