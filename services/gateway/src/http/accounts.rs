//! Local accounts and their sessions.

use axum::{
    Extension, Json,
    extract::State,
    http::{HeaderMap, Method, StatusCode},
};
use seckill_api::{AccountView, Address, Credentials, Registration, Reset, Session, Token};

use super::{
    credentials::buyer_token,
    extract::{AppState, Body, accepted_language},
    problem::Answer,
};
use crate::app::{
    account,
    identity::{SESSION_LASTS, SignedIn},
    limits::Origin,
    session,
};

/// Register. A mail to verify the address follows.
#[utoipa::path(
    post, path = "/api/v1/accounts", tag = "accounts", request_body = Registration,
    responses(
        (status = 201, body = AccountView),
        (status = 403, description = "`registration_closed`"),
        (status = 409, description = "`email_taken`"),
    ),
)]
pub async fn register(
    State(app): AppState,
    Extension(origin): Extension<Origin>,
    headers: HeaderMap,
    Body(mut registration): Body<Registration>,
) -> Answer<(StatusCode, Json<AccountView>)> {
    registration.locale =
        registration.locale.or_else(|| accepted_language(&headers).map(str::to_owned));
    Ok((StatusCode::CREATED, Json(account::register(&app, origin, registration).await?)))
}

/// The signed-in account.
#[utoipa::path(
    get, path = "/api/v1/accounts/current", tag = "accounts", security(("buyer" = [])),
    responses((status = 200, body = AccountView)),
)]
pub async fn get_account(State(app): AppState, who: SignedIn) -> Answer<Json<AccountView>> {
    Ok(Json(account::of(&app, who).await?))
}

/// Ask for the verification mail again. At most one goes out a minute.
#[utoipa::path(
    post, path = "/api/v1/email-verifications", tag = "accounts", security(("buyer" = [])),
    responses((status = 202, description = "Taken on.")),
)]
pub async fn ask_for_verification(State(app): AppState, who: SignedIn) -> Answer<StatusCode> {
    account::ask_for_verification(&app, who).await?;
    Ok(StatusCode::ACCEPTED)
}

/// Verify the address, with the token from the mail. It is good for three days.
#[utoipa::path(
    post, path = "/api/v1/email-verifications/confirm", tag = "accounts", request_body = Token,
    responses((status = 200, body = AccountView)),
)]
pub async fn verify_email(
    State(app): AppState,
    Body(Token { token }): Body<Token>,
) -> Answer<Json<AccountView>> {
    Ok(Json(account::verify_email(&app, token).await?))
}

/// Ask for a mail with which to reset the password. At most one goes out a minute.
#[utoipa::path(
    post, path = "/api/v1/password-resets", tag = "accounts", request_body = Address,
    responses((status = 202, description = "Taken on, whether or not the address has an account.")),
)]
pub async fn ask_for_reset(
    State(app): AppState,
    Extension(origin): Extension<Origin>,
    Body(Address { email }): Body<Address>,
) -> Answer<StatusCode> {
    account::ask_for_reset(&app, origin, email).await?;
    Ok(StatusCode::ACCEPTED)
}

/// Set a new password, with the token from the mail, and end the account's sessions.
///
/// The token is good once, for an hour.
#[utoipa::path(
    post, path = "/api/v1/password-resets/confirm", tag = "accounts", request_body = Reset,
    responses((status = 204, description = "Done.")),
)]
pub async fn confirm_reset(
    State(app): AppState,
    Extension(origin): Extension<Origin>,
    Body(reset): Body<Reset>,
) -> Answer<StatusCode> {
    account::reset_password(&app, origin, &reset.token, &reset.password).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Sign in, for an hour.
#[utoipa::path(
    post, path = "/api/v1/sessions", tag = "accounts", request_body = Credentials,
    responses((status = 201, body = Session)),
)]
pub async fn sign_in(
    State(app): AppState,
    Extension(origin): Extension<Origin>,
    Body(credentials): Body<Credentials>,
) -> Answer<(StatusCode, Json<Session>)> {
    Ok((
        StatusCode::CREATED,
        Json(session::sign_in(&app, origin, credentials, SESSION_LASTS).await?),
    ))
}

/// Sign out. Every gateway knows within 3 s.
#[utoipa::path(
    delete, path = "/api/v1/sessions/current", tag = "accounts", security(("buyer" = [])),
    responses((status = 204, description = "Signed out.")),
)]
pub async fn sign_out(State(app): AppState, _: SignedIn, headers: HeaderMap) -> Answer<StatusCode> {
    session::sign_out(&app, buyer_token(&Method::DELETE, &headers)?).await?;
    Ok(StatusCode::NO_CONTENT)
}
