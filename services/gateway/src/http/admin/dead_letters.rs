use axum::{Json, extract::State};
use seckill_api::{DeadLetters, Discarded};

use crate::{
    app::admin::dead_letters,
    http::{
        extract::{AppState, Operator},
        problem::Answer,
    },
};

/// Messages that could not be read. Standalone has no queue, and so none.
#[utoipa::path(
    get, path = "/api/v1/admin/dead-letters", tag = "operators: records", security(("operator" = [])),
    responses((status = 200, body = DeadLetters)),
)]
pub async fn list_dead_letters(State(app): AppState, _: Operator) -> Answer<Json<DeadLetters>> {
    Ok(Json(dead_letters::list(&app).await?))
}

/// Discard all messages that could not be read.
#[utoipa::path(
    delete, path = "/api/v1/admin/dead-letters", tag = "operators: records", security(("operator" = [])),
    responses((status = 200, body = Discarded)),
)]
pub async fn discard_dead_letters(
    State(app): AppState,
    Operator(operator): Operator,
) -> Answer<Json<Discarded>> {
    Ok(Json(Discarded { discarded: dead_letters::discard(&app, operator).await? }))
}
