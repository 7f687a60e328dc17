//! Codes that are presented at a door or a till.

use axum::{Json, extract::State};
use seckill_api::{CodeWithOrder, Presented};
use seckill_domain::{Code, Order};

use crate::{
    app::admin::codes,
    http::{
        extract::{AppState, Body, Operator},
        problem::Answer,
    },
};

fn view((code, order): (Code, Order)) -> Json<CodeWithOrder> {
    Json(CodeWithOrder { code: code.into(), order: order.into() })
}

/// Look at a code and its order, and leave it as it is.
#[utoipa::path(
    post, path = "/api/v1/admin/codes/check", tag = "operators: orders", security(("operator" = [])),
    request_body = Presented, responses((status = 200, body = CodeWithOrder)),
)]
pub async fn check_code(
    State(app): AppState,
    Operator(operator): Operator,
    Body(presented): Body<Presented>,
) -> Answer<Json<CodeWithOrder>> {
    Ok(view(codes::check(&app, operator, presented).await?))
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
    Operator(operator): Operator,
    Body(presented): Body<Presented>,
) -> Answer<Json<CodeWithOrder>> {
    Ok(view(codes::redeem(&app, operator, presented).await?))
}
