//! Local accounts and their sessions.

use axum::{
    Extension, Json,
    extract::State,
    http::{HeaderMap, Method, StatusCode},
};
use seckill_api::{
    AccountView, Address, CodeRequest, CodeSignIn, Credentials, Registration, Reset, Session,
    SignIns, Token,
};

use super::{
    credentials::{UNCONFIRMED, buyer_token},
    extract::{AppState, Body, accepted_language},
    problem::Answer,
};
use crate::app::{
    Visitor, account,
    identity::{SESSION_LASTS, SignedIn},
    limits::Origin,
    session, sign_in_with_provider,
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
    visitor: Visitor,
    Body(credentials): Body<Credentials>,
) -> Answer<(StatusCode, Json<Session>)> {
    Ok((
        StatusCode::CREATED,
        Json(session::sign_in(&app, &visitor, credentials, SESSION_LASTS).await?),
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

/// Ask for a mail with a code to sign in with. An address without an account gets one.
///
/// The code is good once, for 10 minutes and 5 tries. At most one mail goes out a minute.
#[utoipa::path(
    post, path = "/api/v1/sign-in-codes", tag = "accounts", request_body = CodeRequest,
    responses((status = 202, description = "Taken on, whether or not the address has an account.")),
)]
pub async fn ask_for_code(
    State(app): AppState,
    Extension(origin): Extension<Origin>,
    headers: HeaderMap,
    Body(mut request): Body<CodeRequest>,
) -> Answer<StatusCode> {
    request.locale = request.locale.or_else(|| accepted_language(&headers).map(str::to_owned));
    let identity = sign_in_with_provider::unconfirmed(&app, UNCONFIRMED.value(&headers));
    session::ask_for_code(&app, origin, request, identity.is_some()).await?;
    Ok(StatusCode::ACCEPTED)
}

/// Sign in with the code from the mail, for an hour. It also verifies the address.
#[utoipa::path(
    post, path = "/api/v1/sign-in-codes/confirm", tag = "accounts", request_body = CodeSignIn,
    responses((status = 201, body = Session)),
)]
pub async fn sign_in_with_code(
    State(app): AppState,
    visitor: Visitor,
    Body(code): Body<CodeSignIn>,
) -> Answer<(StatusCode, Json<Session>)> {
    Ok((
        StatusCode::CREATED,
        Json(session::sign_in_with_code(&app, &visitor, code, None, SESSION_LASTS).await?),
    ))
}

/// When, from where and how the buyer has signed in.
#[utoipa::path(
    get, path = "/api/v1/accounts/current/sign-ins", tag = "accounts", security(("buyer" = [])),
    responses((status = 200, body = SignIns)),
)]
pub async fn list_sign_ins(State(app): AppState, who: SignedIn) -> Answer<Json<SignIns>> {
    Ok(Json(account::sign_ins(&app, who).await?))
}

/// Sign out everywhere. Every gateway knows within 3 s.
#[utoipa::path(
    delete, path = "/api/v1/sessions", tag = "accounts", security(("buyer" = [])),
    responses((status = 204, description = "Signed out.")),
)]
pub async fn sign_out_everywhere(State(app): AppState, who: SignedIn) -> Answer<StatusCode> {
    account::sign_out_everywhere(&app, who).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Delete the account, and erase the buyer from their orders.
#[utoipa::path(
    delete, path = "/api/v1/accounts/current", tag = "accounts", security(("buyer" = [])),
    responses((status = 204, description = "Deleted."), (status = 409, description = "`open_orders`")),
)]
pub async fn delete_account(State(app): AppState, who: SignedIn) -> Answer<StatusCode> {
    account::delete(&app, who).await?;
    Ok(StatusCode::NO_CONTENT)
}
