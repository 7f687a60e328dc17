//! Who waits: for a draw, on a waiting list, or in a waiting room.

use axum::{Json, extract::State};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    http::{
        AppState,
        extract::{AnySale, Operator, Paging, Params},
        problem::Answer,
        raffles::page_of_entries,
        views::{Id, OperatorEntryView, Page},
    },
    room::Headcount,
};

/// A sale's entries with their buyers, in no useful order. `position` is left out.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/entries", tag = "operators: orders", security(("operator" = [])),
    params(("sale" = Id, Path), Paging), responses((status = 200, body = Page<OperatorEntryView>)),
)]
pub async fn list_entries(
    State(app): AppState,
    _: Operator,
    AnySale(desk): AnySale,
    Params(paging): Params<Paging>,
) -> Answer<Json<Page<OperatorEntryView>>> {
    let offer = desk.offer();
    page_of_entries(&app, desk.sale_id(), paging, |entry| OperatorEntryView::new(entry, &offer))
        .await
}

#[derive(Serialize, ToSchema)]
pub struct RoomCounts {
    /// Everybody who has taken a place.
    arrived: i64,
    /// Those who are still to be called.
    in_line: i64,
}

/// How many are in a sale's waiting room.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/waiting-room", tag = "operators: catalog", security(("operator" = [])),
    params(("sale" = Id, Path)), responses((status = 200, body = RoomCounts)),
)]
pub async fn count_room(_: Operator, AnySale(desk): AnySale) -> Answer<Json<RoomCounts>> {
    let Headcount { arrived, in_line } = desk.headcount().await?;
    Ok(Json(RoomCounts { arrived, in_line }))
}
