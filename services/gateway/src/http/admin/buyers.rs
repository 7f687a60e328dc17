use axum::{Json, extract::State};
use seckill_api::{Erased, Whom};

use crate::{
    app::admin::buyers,
    http::{
        extract::{AppState, Body, Operator},
        problem::Answer,
    },
};

/// Erase a buyer's personal data.
///
/// Their orders lose the buyer, the address and the metadata, and a local account is deleted.
/// Amounts, payments and stock stay as they are.
#[utoipa::path(
    post, path = "/api/v1/admin/buyers/erase", tag = "operators: records", security(("operator" = [])),
    request_body = Whom, responses((status = 200, body = Erased)),
)]
pub async fn erase_buyer(
    State(app): AppState,
    Operator(operator): Operator,
    Body(whom): Body<Whom>,
) -> Answer<Json<Erased>> {
    Ok(Json(buyers::erase(&app, &operator, whom).await?))
}
