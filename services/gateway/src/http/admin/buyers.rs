use axum::{Json, extract::State};
use seckill_api::{Erased, SignIns, Whom};

use crate::{
    app::admin::buyers,
    http::{
        extract::{AppState, Body, Operator, Params},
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

/// When, from where and how a buyer has signed in. Give one of the two parameters.
#[utoipa::path(
    get, path = "/api/v1/admin/buyers/sign-ins", tag = "operators: records", security(("operator" = [])),
    params(("buyer" = Option<String>, Query), ("email" = Option<String>, Query)),
    responses((status = 200, body = SignIns)),
)]
pub async fn list_buyer_sign_ins(
    State(app): AppState,
    _: Operator,
    Params(whom): Params<Whom>,
) -> Answer<Json<SignIns>> {
    Ok(Json(buyers::sign_ins(&app, whom).await?))
}
