//! Who waits: for a draw, on a waiting list, or in a waiting room.

use axum::{Json, extract::State};
use seckill_api::{Id, OperatorEntryView, Page, RoomCounts};
use seckill_platform::clock;

use crate::{
    app::{admin::sales, entry},
    http::{
        extract::{AnySale, AppState, Operator, Paging, Params},
        problem::Answer,
    },
};

/// A sale's entries with their buyers, in no useful order. `position` is left out.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/entries", tag = "operators: orders", security(("operator" = [])),
    params(("sale" = Id, Path), Paging), responses((status = 200, body = Page<OperatorEntryView>)),
)]
pub async fn list_entries(
    State(app): AppState,
    _: Operator,
    AnySale(sale): AnySale,
    Params(paging): Params<Paging>,
) -> Answer<Json<Page<OperatorEntryView>>> {
    let (limit, snapshot) = (paging.limit()?, sale.snapshot());
    let entries = entry::list(&app, &sale, paging.after(), limit + 1).await?;
    let view = |entry| OperatorEntryView::new(entry, &snapshot, clock::now_ms());
    Ok(Json(Page::of(entries, limit, |entry| entry.ticket, view)))
}

/// How many are in a sale's waiting room.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/waiting-room", tag = "operators: catalog", security(("operator" = [])),
    params(("sale" = Id, Path)), responses((status = 200, body = RoomCounts)),
)]
pub async fn count_room(_: Operator, AnySale(sale): AnySale) -> Answer<Json<RoomCounts>> {
    Ok(Json(sales::count_room(&sale).await?))
}
