//! Codes that are presented at a door or a till.

use axum::{Json, extract::State};
use seckill_proto::UseCodeRequest;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::http::{
    App, AppState,
    extract::{Body, Operator},
    problem::Answer,
    views::{CodeView, Id, OperatorOrderView},
};

/// A code goes in a body, so that no proxy logs it.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Presented {
    /// A generated code may be typed in lower case and without its dashes.
    code: String,
    /// With it, a code of another sale is not found.
    sale_id: Option<Id>,
    /// Names one redemption, so that it is safe to send again.
    reference: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct CodeWithOrder {
    #[serde(flatten)]
    code: CodeView,
    order: OperatorOrderView,
}

async fn present(
    app: &App,
    Operator(operator): Operator,
    presented: Presented,
    redeem: bool,
) -> Answer<Json<CodeWithOrder>> {
    let Presented { code, sale_id, reference } = presented;
    let request =
        UseCodeRequest { operator, code, sale_id: sale_id.map(|id| id.0), redeem, reference };
    let found = app.upstream.lists().use_code(request).await?.into_inner();
    Ok(Json(CodeWithOrder {
        code: found.code.unwrap_or_default().into(),
        order: found.order.unwrap_or_default().into(),
    }))
}

/// Look at a code and its order, and leave it as it is.
#[utoipa::path(
    post, path = "/api/v1/admin/codes/check", tag = "operators: orders", security(("operator" = [])),
    request_body = Presented, responses((status = 200, body = CodeWithOrder)),
)]
pub async fn check_code(
    State(app): AppState,
    by: Operator,
    Body(presented): Body<Presented>,
) -> Answer<Json<CodeWithOrder>> {
    present(&app, by, presented, false).await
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
    by: Operator,
    Body(presented): Body<Presented>,
) -> Answer<Json<CodeWithOrder>> {
    present(&app, by, presented, true).await
}
