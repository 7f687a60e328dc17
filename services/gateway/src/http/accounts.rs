//! Local accounts and their sessions.

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, StatusCode},
};
use seckill_proto::{CheckPasswordRequest, RegisterRequest};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    AppState,
    extract::{Body, bearer},
    problem::{Answer, Problem},
    views::Time,
};
use crate::identity::SignedIn;

#[derive(Deserialize, ToSchema)]
pub struct Registration {
    /// Compared without case or surrounding spaces.
    email: String,
    #[schema(min_length = 8, max_length = 1024)]
    password: String,
    name: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Account)]
pub struct AccountView {
    id: String,
    email: String,
}

#[derive(Deserialize, ToSchema)]
pub struct Credentials {
    email: String,
    password: String,
}

#[derive(Serialize, ToSchema)]
pub struct Session {
    token: String,
    expires_at: Time,
}

/// Register.
#[utoipa::path(
    post, path = "/api/v1/accounts", tag = "accounts", request_body = Registration,
    responses((status = 201, body = AccountView), (status = 409, description = "`email_taken`")),
)]
pub async fn register(
    State(app): AppState,
    Body(Registration { email, password, name }): Body<Registration>,
) -> Answer<(StatusCode, Json<AccountView>)> {
    let request = RegisterRequest { email, password, name: name.unwrap_or_default() };
    let account = app.upstream.accounts().register(request).await?.into_inner();
    Ok((StatusCode::CREATED, Json(AccountView { id: account.id, email: account.email })))
}

/// Sign in, for an hour.
#[utoipa::path(
    post, path = "/api/v1/sessions", tag = "accounts", request_body = Credentials,
    responses((status = 201, body = Session)),
)]
pub async fn sign_in(
    State(app): AppState,
    Body(Credentials { email, password }): Body<Credentials>,
) -> Answer<(StatusCode, Json<Session>)> {
    let checked =
        app.upstream.accounts().check_password(CheckPasswordRequest { email, password }).await?;
    let wrong = Problem::unauthenticated("the address or the password is wrong");
    let account = checked.into_inner().account.ok_or(wrong)?;
    let (token, expires_ms) = app.identity.open_session(account).await?;
    Ok((StatusCode::CREATED, Json(Session { token, expires_at: Time(expires_ms) })))
}

/// Sign out. Every gateway knows within 5 s.
#[utoipa::path(
    delete, path = "/api/v1/sessions/current", tag = "accounts", security(("buyer" = [])),
    responses((status = 204, description = "Signed out.")),
)]
pub async fn sign_out(State(app): AppState, _: SignedIn, headers: HeaderMap) -> Answer<StatusCode> {
    app.identity.end_session(bearer(&headers)?).await?;
    Ok(StatusCode::NO_CONTENT)
}
