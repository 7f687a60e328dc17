//! Signing a buyer in and out, with a password, a code or the shop's JWT.

use std::time::Duration;

use seckill_api::{Arrival, CodeRequest, CodeSignIn, Credentials, PageBuyer, Session, Time};
use seckill_domain::Refusal;

use super::{
    error::{Error, Result},
    identity::{SignedIn, expiry_ms_of, if_signed_in},
    limits::{Attempt, Origin},
    sign_in_history::Visitor,
    state::App,
};
use crate::backends::order_client::{Proven, ProviderIdentity};

/// Browsers drop a cookie of more than 4,096 bytes without a word.
const MAX_TOKEN_BYTES: usize = 4_000;

/// Whose token it is. The request counts against their rate limit.
pub async fn buyer(app: &App, token: &str) -> Result<SignedIn> {
    let who = app.identity.authenticate(token).await?;
    app.limits.check_buyer(&who.key)?;
    Ok(who)
}

pub async fn sign_in(
    app: &App,
    visitor: &Visitor,
    Credentials { email, password }: Credentials,
    lasts: Duration,
) -> Result<Session> {
    app.limits.check_attempt(visitor.origin, Attempt::SignIn { email: &email }).await?;
    let account = app.order_client.check_password(email, password).await?;
    let account = account.ok_or(Error::Unauthenticated("the address or the password is wrong"))?;
    open(app, Proven { account, is_taken_over: false }, visitor, "password", lasts).await
}

/// Whoever has come from one of the shop's providers may have an account, also if others cannot register.
pub async fn ask_for_code(
    app: &App,
    origin: Origin,
    request: CodeRequest,
    is_from_provider: bool,
) -> Result<()> {
    app.limits.check_code_request(origin, &request.email).await?;
    let may_register = app.registration_is_open || is_from_provider;
    Ok(app.order_client.request_code(request.email, request.locale, may_register).await?)
}

pub async fn sign_in_with_code(
    app: &App,
    visitor: &Visitor,
    CodeSignIn { email, code }: CodeSignIn,
    join: Option<ProviderIdentity>,
    lasts: Duration,
) -> Result<Session> {
    app.limits.check_attempt(visitor.origin, Attempt::SignIn { email: &email }).await?;
    let proven =
        app.order_client.use_sign_in_code(email, code, join, app.registration_is_open).await?;
    let proven = proven.ok_or(Error::Unauthenticated("the code is wrong, used or too old"))?;
    open(app, proven, visitor, "code", lasts).await
}

pub(super) async fn open(
    app: &App,
    Proven { account, is_taken_over }: Proven,
    visitor: &Visitor,
    method: &str,
    lasts: Duration,
) -> Result<Session> {
    if is_taken_over {
        app.identity.end_sessions_below(&account.id, account.generation).await?;
    }
    let (token, expires_ms) = app.identity.open_session(&account, lasts).await?;
    app.history.note(&SignedIn::of(&account), visitor, method).await;
    Ok(Session { token, expires_at: Time(expires_ms) })
}

pub async fn sign_out(app: &App, token: &str) -> Result<()> {
    Ok(app.identity.end_session(token).await?)
}

async fn owner_of(app: &App, cookie: Option<&str>) -> Result<Option<SignedIn>> {
    let Some(token) = cookie else { return Ok(None) };
    if_signed_in(app.identity.authenticate(token).await)
}

/// Whose the storefront's cookie is, if anybody's.
pub async fn page_buyer(app: &App, cookie: Option<&str>) -> Result<Option<PageBuyer>> {
    let expires_at = cookie.and_then(expiry_ms_of).map(Time);
    Ok(owner_of(app, cookie).await?.map(|who| PageBuyer { email: who.buyer.email, expires_at }))
}

/// Checks that the shop's JWT may take the place of the storefront's present `cookie`.
pub async fn check_arrival(
    app: &App,
    visitor: &Visitor,
    arrival: &Arrival,
    cookie: Option<&str>,
) -> Result<()> {
    if arrival.token.len() > MAX_TOKEN_BYTES {
        let detail = format!("token: must have at most {MAX_TOKEN_BYTES} bytes");
        return Err(Refusal::invalid(detail).into());
    }
    let arriving = app.identity.authenticate(&arrival.token).await?;
    if !arrival.replace && owner_of(app, cookie).await?.is_some_and(|who| who.key != arriving.key) {
        return Err(Refusal::conflict("another_buyer", "token: another buyer is signed in").into());
    }
    app.history.note_arrival(&arriving, visitor);
    Ok(())
}
