use axum::{Json, extract::State};

use super::log::record;
use crate::{
    desk::Audit,
    http::{
        AppState,
        extract::{AnySale, Operator},
        problem::Answer,
        views::Id,
    },
};

/// Check a sale's books.
///
/// At rest, `stock = available + held + sold` and `gate_remaining = available`.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/audit", tag = "operators: records", security(("operator" = [])),
    params(("sale" = Id, Path)), responses((status = 200, body = Audit)),
)]
pub async fn audit(_: Operator, AnySale(desk): AnySale) -> Answer<Json<Audit>> {
    Ok(Json(desk.audit().await?))
}

/// Rebuild a sale's gate from its log, then check the books.
///
/// Accepted purchases are kept. New ones get a 503 until the log is replayed.
#[utoipa::path(
    post, path = "/api/v1/admin/sales/{sale}/repair", tag = "operators: records", security(("operator" = [])),
    params(("sale" = Id, Path)), responses((status = 200, body = Audit)),
)]
pub async fn repair(
    State(app): AppState,
    by: Operator,
    AnySale(desk): AnySale,
) -> Answer<Json<Audit>> {
    record(&app, by, "sale.repair", Some(desk.sale_id()), String::new()).await?;
    desk.repair().await?;
    Ok(Json(desk.audit().await?))
}
