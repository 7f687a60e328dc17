//! Local accounts and their sessions.

use axum::{
    Extension, Json,
    extract::State,
    http::{HeaderMap, Method, StatusCode},
};
use seckill_proto::{
    Account, BuyerKind, CheckPasswordRequest, Event, GetAccountRequest, RegisterRequest,
    RequestMailRequest, ResetPasswordRequest, VerifyEmailRequest,
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    App, AppState,
    credentials::buyer_token,
    extract::{Body, accepted_language},
    problem::{Answer, Problem},
    views::Time,
};
use crate::{
    identity::{SESSION_LASTS, SignedIn},
    limits::{Attempt, Origin},
};

#[derive(Deserialize, ToSchema)]
pub struct Registration {
    /// Compared without case or surrounding spaces.
    email: String,
    #[schema(min_length = 8, max_length = 1024)]
    password: String,
    name: Option<String>,
    /// For mails, such as `zh-CN`. By default, the first in `Accept-Language`.
    locale: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Account)]
pub struct AccountView {
    id: String,
    email: String,
    name: String,
    /// Whether the owner has shown that the address is theirs.
    verified: bool,
}

impl From<Account> for AccountView {
    fn from(Account { id, email, name, verified, .. }: Account) -> Self {
        Self { id, email, name, verified }
    }
}

#[derive(Deserialize, ToSchema)]
pub struct Address {
    email: String,
}

#[derive(Deserialize, ToSchema)]
pub struct Token {
    /// From the mail.
    pub token: String,
}

#[derive(Deserialize, ToSchema)]
pub struct Reset {
    /// From the mail.
    token: String,
    password: String,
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
    Body(Registration { email, password, name, locale }): Body<Registration>,
) -> Answer<(StatusCode, Json<AccountView>)> {
    if !app.site.registration_is_open {
        return Err(Problem::forbidden(
            "registration_closed",
            "this shop's buyers sign in at the shop",
        ));
    }
    app.limits.check_attempt(origin, Attempt::Registration).await?;
    let locale = locale.or_else(|| accepted_language(&headers).map(str::to_owned));
    let request = RegisterRequest { email, password, name: name.unwrap_or_default(), locale };
    Ok((
        StatusCode::CREATED,
        Json(app.upstream.accounts().register(request).await?.into_inner().into()),
    ))
}

async fn account_of(app: &App, who: SignedIn) -> Answer<Account> {
    if who.buyer.kind() != BuyerKind::Account {
        return Err(Problem::not_found("account"));
    }
    Ok(app
        .upstream
        .accounts()
        .get_account(GetAccountRequest { id: who.buyer.id })
        .await?
        .into_inner())
}

async fn request_mail(app: &App, email: String, event: Event) -> Answer<StatusCode> {
    app.upstream.accounts().request_mail(RequestMailRequest { email, event: event.into() }).await?;
    Ok(StatusCode::ACCEPTED)
}

/// The signed-in account.
#[utoipa::path(
    get, path = "/api/v1/accounts/current", tag = "accounts", security(("buyer" = [])),
    responses((status = 200, body = AccountView)),
)]
pub async fn get_account(State(app): AppState, who: SignedIn) -> Answer<Json<AccountView>> {
    Ok(Json(account_of(&app, who).await?.into()))
}

/// Ask for the verification mail again. At most one goes out a minute.
#[utoipa::path(
    post, path = "/api/v1/email-verifications", tag = "accounts", security(("buyer" = [])),
    responses((status = 202, description = "Taken on.")),
)]
pub async fn ask_for_verification(State(app): AppState, who: SignedIn) -> Answer<StatusCode> {
    request_mail(&app, account_of(&app, who).await?.email, Event::VerifyEmail).await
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
    Ok(Json(
        app.upstream
            .accounts()
            .verify_email(VerifyEmailRequest { token })
            .await?
            .into_inner()
            .into(),
    ))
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
    app.limits.check_attempt(origin, Attempt::Reset).await?;
    request_mail(&app, email, Event::ResetPassword).await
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
    reset_password(&app, origin, reset.token, reset.password).await.map(|()| StatusCode::NO_CONTENT)
}

/// The sessions end first: the token is spent with the password, and could not be used to try again.
pub async fn reset_password(
    app: &App,
    origin: Origin,
    token: String,
    password: String,
) -> Answer<()> {
    app.limits.check_attempt(origin, Attempt::Reset).await?;
    let request = ResetPasswordRequest { token, password, dry_run: true };
    let account = app.upstream.accounts().reset_password(request.clone()).await?.into_inner();
    app.identity.end_sessions_below(&account.id, account.generation).await?;
    app.upstream
        .accounts()
        .reset_password(ResetPasswordRequest { dry_run: false, ..request })
        .await?;
    Ok(())
}

pub async fn check_password(
    app: &App,
    origin: Origin,
    Credentials { email, password }: Credentials,
) -> Answer<Account> {
    app.limits.check_attempt(origin, Attempt::SignIn { email: &email }).await?;
    let checked =
        app.upstream.accounts().check_password(CheckPasswordRequest { email, password }).await?;
    checked
        .into_inner()
        .account
        .ok_or(Problem::unauthenticated("the address or the password is wrong"))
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
    let account = check_password(&app, origin, credentials).await?;
    let (token, expires_ms) = app.identity.open_session(account, SESSION_LASTS).await?;
    Ok((StatusCode::CREATED, Json(Session { token, expires_at: Time(expires_ms) })))
}

/// Sign out. Every gateway knows within 3 s.
#[utoipa::path(
    delete, path = "/api/v1/sessions/current", tag = "accounts", security(("buyer" = [])),
    responses((status = 204, description = "Signed out.")),
)]
pub async fn sign_out(State(app): AppState, _: SignedIn, headers: HeaderMap) -> Answer<StatusCode> {
    app.identity.end_session(buyer_token(&Method::DELETE, &headers)?).await?;
    Ok(StatusCode::NO_CONTENT)
}
