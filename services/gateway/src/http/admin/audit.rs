use axum::{Json, extract::State};
use seckill_api::{Audit, Id};

use crate::{
    app::admin,
    http::{
        extract::{AnySale, AppState, Operator},
        problem::Answer,
    },
};

/// Check a sale's books.
///
/// At rest, `stock = available + held + sold` and `gate_remaining = available`.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/audit", tag = "operators: records", security(("operator" = [])),
    params(("sale" = Id, Path)), responses((status = 200, body = Audit)),
)]
pub async fn audit(_: Operator, AnySale(sale): AnySale) -> Answer<Json<Audit>> {
    Ok(Json(admin::audit::check(&sale).await?))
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
    Operator(operator): Operator,
    AnySale(sale): AnySale,
) -> Answer<Json<Audit>> {
    Ok(Json(admin::audit::repair(&app, operator, &sale).await?))
}
