//! Named operators.

use axum::{
    Json,
    extract::{Path, State, rejection::PathRejection},
    http::StatusCode,
};
use seckill_proto::{ListOperatorsRequest, Role, change_operator_request::Kind};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    http::{
        App, AppState,
        extract::{Body, Operator},
        problem::{Answer, Problem},
        views::Time,
    },
    identity::new_token,
};

type Name = Result<Path<String>, PathRejection>;

/// `support` may only read.
#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = Role)]
pub enum RoleView {
    Admin,
    Support,
}

impl RoleView {
    fn number(self) -> i32 {
        match self {
            Self::Admin => Role::Admin.into(),
            Self::Support => Role::Support.into(),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[schema(as = Operator)]
pub struct OperatorView {
    name: String,
    role: RoleView,
    /// Null for `admin`, whose token is `SECKILL_ADMIN_TOKEN`.
    created_at: Option<Time>,
    /// Only in the answer that makes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    token: Option<String>,
}

impl From<seckill_proto::Operator> for OperatorView {
    fn from(operator: seckill_proto::Operator) -> Self {
        let role = if operator.role() == Role::Admin { RoleView::Admin } else { RoleView::Support };
        Self {
            role,
            created_at: operator.created_at_ms.map(Time),
            name: operator.name,
            token: None,
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Operators {
    items: Vec<OperatorView>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewOperator {
    /// As the log will show it.
    name: String,
    role: RoleView,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct OperatorPatch {
    role: RoleView,
}

async fn change(app: &App, Operator(by): Operator, name: Name, kind: Kind) -> Answer<OperatorView> {
    let Path(name) = name.map_err(|_| Problem::not_found("operator"))?;
    Ok(app.roster.change(by, name, kind).await?.into())
}

/// All operators, by name.
#[utoipa::path(
    get, path = "/api/v1/admin/operators", tag = "operators: people", security(("operator" = [])),
    responses((status = 200, body = Operators)),
)]
pub async fn list_operators(State(app): AppState, _: Operator) -> Answer<Json<Operators>> {
    let list = app.upstream.operators().list_operators(ListOperatorsRequest {}).await?.into_inner();
    Ok(Json(Operators { items: list.operators.into_iter().map(Into::into).collect() }))
}

/// Add an operator. The answer has their token, which is not shown again.
#[utoipa::path(
    post, path = "/api/v1/admin/operators", tag = "operators: people", security(("operator" = [])),
    request_body = NewOperator,
    responses((status = 201, body = OperatorView), (status = 409, description = "`name_taken`")),
)]
pub async fn add_operator(
    State(app): AppState,
    by: Operator,
    Body(new): Body<NewOperator>,
) -> Answer<(StatusCode, Json<OperatorView>)> {
    let (token, token_hash) = new_token();
    let add = Kind::Add(seckill_proto::Operator {
        role: new.role.number(),
        token_hash,
        ..Default::default()
    });
    let added = change(&app, by, Ok(Path(new.name.trim().to_owned())), add).await?;
    Ok((StatusCode::CREATED, Json(OperatorView { token: Some(token), ..added })))
}

/// Change an operator's role.
#[utoipa::path(
    patch, path = "/api/v1/admin/operators/{name}", tag = "operators: people", security(("operator" = [])),
    params(("name" = String, Path)), request_body = OperatorPatch, responses((status = 200, body = OperatorView)),
)]
pub async fn set_role(
    State(app): AppState,
    by: Operator,
    name: Name,
    Body(patch): Body<OperatorPatch>,
) -> Answer<Json<OperatorView>> {
    change(&app, by, name, Kind::SetRole(patch.role.number())).await.map(Json)
}

/// Replace an operator's token, and sign them out of the console.
#[utoipa::path(
    post, path = "/api/v1/admin/operators/{name}/token", tag = "operators: people", security(("operator" = [])),
    params(("name" = String, Path)), responses((status = 200, body = OperatorView)),
)]
pub async fn replace_token(
    State(app): AppState,
    by: Operator,
    name: Name,
) -> Answer<Json<OperatorView>> {
    let (token, hash) = new_token();
    Ok(Json(OperatorView {
        token: Some(token),
        ..change(&app, by, name, Kind::SetTokenHash(hash)).await?
    }))
}

/// Remove an operator. The log keeps their name.
#[utoipa::path(
    delete, path = "/api/v1/admin/operators/{name}", tag = "operators: people", security(("operator" = [])),
    params(("name" = String, Path)), responses((status = 200, body = OperatorView)),
)]
pub async fn remove_operator(
    State(app): AppState,
    by: Operator,
    name: Name,
) -> Answer<Json<OperatorView>> {
    change(&app, by, name, Kind::Remove(true)).await.map(Json)
}
