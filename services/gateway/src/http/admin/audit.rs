use axum::Json;

use crate::{
    desk::Audit,
    http::{
        extract::{AnySale, Operator},
        problem::Answer,
        views::Id,
    },
};

/// Check a sale's books.
///
/// At rest, `stock = available + held + sold` and `gate_remaining = available`.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/audit", tag = "operators", security(("operator" = [])),
    params(("sale" = Id, Path)), responses((status = 200, body = Audit)),
)]
pub async fn audit(_: Operator, AnySale(desk): AnySale) -> Answer<Json<Audit>> {
    Ok(Json(desk.audit().await?))
}

/// Rebuild a sale's gate from its log, then check the books.
///
/// Accepted purchases are kept. New ones get a 503 until the log is replayed.
#[utoipa::path(
    post, path = "/api/v1/admin/sales/{sale}/repair", tag = "operators", security(("operator" = [])),
    params(("sale" = Id, Path)), responses((status = 200, body = Audit)),
)]
pub async fn repair(_: Operator, AnySale(desk): AnySale) -> Answer<Json<Audit>> {
    desk.repair().await?;
    Ok(Json(desk.audit().await?))
}
