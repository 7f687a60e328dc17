use axum::{Json, extract::State};
use seckill_api::Health;

use crate::{
    app::admin::health,
    http::extract::{AppState, Operator},
};

/// The health of each part, as this gateway finds it.
#[utoipa::path(
    get, path = "/api/v1/admin/health", tag = "operators: records", security(("operator" = [])),
    responses((status = 200, body = Health)),
)]
pub async fn get_health(State(app): AppState, _: Operator) -> Json<Health> {
    Json(health::check(&app).await)
}
