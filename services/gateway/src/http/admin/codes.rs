//! Codes that are presented at a door or a till.

use axum::{Json, extract::State};
use seckill_api::{CodeWithOrder, DoorEvents, FoundTickets, Guest, Presented, Scanned};

use crate::{
    app::admin::{
        codes::{self, CodeAction},
        scan,
    },
    http::{
        extract::{AppState, AtDoor, Body, RawBody},
        problem::Answer,
    },
};

/// Look at a code and its order, and leave it as it is.
#[utoipa::path(
    post, path = "/api/v1/admin/codes/check", tag = "operators: orders", security(("operator" = [])),
    request_body = Presented, responses((status = 200, body = CodeWithOrder)),
)]
pub async fn check_code(
    State(app): AppState,
    AtDoor(operator): AtDoor<false>,
    Body(presented): Body<Presented>,
) -> Answer<Json<CodeWithOrder>> {
    Ok(Json(codes::present(&app, operator, presented, CodeAction::Look).await?))
}

/// Redeem a code, once.
#[utoipa::path(
    post, path = "/api/v1/admin/codes/redeem", tag = "operators: orders", security(("operator" = [])),
    request_body = Presented,
    responses(
        (status = 200, body = CodeWithOrder),
        (status = 409, description = "`already_redeemed`, or `wrong_status` after a refund"),
    ),
)]
pub async fn redeem_code(
    State(app): AppState,
    AtDoor(operator): AtDoor<true>,
    Body(presented): Body<Presented>,
) -> Answer<Json<CodeWithOrder>> {
    Ok(Json(codes::present(&app, operator, presented, CodeAction::Redeem).await?))
}

/// Make a redeemed code valid again, after a mistake.
#[utoipa::path(
    post, path = "/api/v1/admin/codes/undo", tag = "operators: orders", security(("operator" = [])),
    request_body = Presented,
    responses((status = 200, body = CodeWithOrder)),
)]
pub async fn undo_redemption(
    State(app): AppState,
    AtDoor(operator): AtDoor<true>,
    Body(presented): Body<Presented>,
) -> Answer<Json<CodeWithOrder>> {
    Ok(Json(codes::present(&app, operator, presented, CodeAction::Undo).await?))
}

/// Find a guest's tickets by their name.
#[utoipa::path(
    post, path = "/api/v1/admin/codes/search", tag = "operators: orders", security(("operator" = [])),
    request_body = Guest,
    responses((status = 200, body = FoundTickets)),
)]
pub async fn find_guest(
    State(app): AppState,
    AtDoor(operator): AtDoor<false>,
    Body(guest): Body<Guest>,
) -> Answer<Json<FoundTickets>> {
    Ok(Json(FoundTickets { items: codes::find(&app, &operator, guest).await? }))
}

/// Read the QR code in a camera's picture, of up to 1,280 pixels a side. The picture is not kept.
#[utoipa::path(
    post, path = "/api/v1/admin/codes/scan", tag = "operators: orders", security(("operator" = [])),
    request_body(content = Vec<u8>, content_type = "image/jpeg"),
    responses((status = 200, body = Scanned)),
)]
pub async fn scan_picture(_: AtDoor<false>, RawBody(jpeg): RawBody) -> Answer<Json<Scanned>> {
    Ok(Json(Scanned { code: scan::code_in(jpeg.into()).await? }))
}

/// The sales whose codes this operator may check.
#[utoipa::path(
    get, path = "/api/v1/admin/codes/sales", tag = "operators: orders", security(("operator" = [])),
    responses((status = 200, body = DoorEvents)),
)]
pub async fn list_events(
    State(app): AppState,
    AtDoor(operator): AtDoor<false>,
) -> Answer<Json<DoorEvents>> {
    Ok(Json(DoorEvents { items: codes::events(&app, &operator).await? }))
}
