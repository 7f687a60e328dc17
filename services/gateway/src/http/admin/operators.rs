//! Named operators.

use axum::{Json, extract::State, http::StatusCode};
use seckill_api::{NewOperator, OperatorPatch, OperatorView, Operators};

use crate::{
    app::admin::operators,
    http::{
        extract::{AppState, Body, Operator, OperatorInPath},
        problem::Answer,
    },
};

/// All operators, by name.
#[utoipa::path(
    get, path = "/api/v1/admin/operators", tag = "operators: people", security(("operator" = [])),
    responses((status = 200, body = Operators)),
)]
pub async fn list_operators(State(app): AppState, _: Operator) -> Answer<Json<Operators>> {
    Ok(Json(Operators { items: operators::list(&app).await? }))
}

/// Add an operator. The answer has their token, which is not shown again.
#[utoipa::path(
    post, path = "/api/v1/admin/operators", tag = "operators: people", security(("operator" = [])),
    request_body = NewOperator,
    responses((status = 201, body = OperatorView), (status = 409, description = "`name_taken`")),
)]
pub async fn add_operator(
    State(app): AppState,
    Operator(by): Operator,
    Body(new): Body<NewOperator>,
) -> Answer<(StatusCode, Json<OperatorView>)> {
    Ok((StatusCode::CREATED, Json(operators::add(&app, by, new).await?)))
}

/// Change an operator's role.
#[utoipa::path(
    patch, path = "/api/v1/admin/operators/{name}", tag = "operators: people", security(("operator" = [])),
    params(("name" = String, Path)), request_body = OperatorPatch, responses((status = 200, body = OperatorView)),
)]
pub async fn set_role(
    State(app): AppState,
    Operator(by): Operator,
    OperatorInPath(name): OperatorInPath,
    Body(patch): Body<OperatorPatch>,
) -> Answer<Json<OperatorView>> {
    Ok(Json(operators::set_role(&app, by, name, patch).await?))
}

/// Replace an operator's token, and sign them out of the console.
#[utoipa::path(
    post, path = "/api/v1/admin/operators/{name}/token", tag = "operators: people", security(("operator" = [])),
    params(("name" = String, Path)), responses((status = 200, body = OperatorView)),
)]
pub async fn replace_token(
    State(app): AppState,
    Operator(by): Operator,
    OperatorInPath(name): OperatorInPath,
) -> Answer<Json<OperatorView>> {
    Ok(Json(operators::replace_token(&app, by, name).await?))
}

/// Remove an operator. The log keeps their name.
#[utoipa::path(
    delete, path = "/api/v1/admin/operators/{name}", tag = "operators: people", security(("operator" = [])),
    params(("name" = String, Path)), responses((status = 200, body = OperatorView)),
)]
pub async fn remove_operator(
    State(app): AppState,
    Operator(by): Operator,
    OperatorInPath(name): OperatorInPath,
) -> Answer<Json<OperatorView>> {
    Ok(Json(operators::remove(&app, by, name).await?))
}
