//! Signing a buyer in and out, with a password or with the shop's JWT.

use std::time::Duration;

use seckill_api::{Arrival, Credentials, PageBuyer, Session, Time};
use seckill_domain::Refusal;

use super::{
    error::{Error, Result},
    identity::{SignedIn, expiry_ms_of, if_signed_in},
    limits::{Attempt, Origin},
    state::App,
};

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
    origin: Origin,
    Credentials { email, password }: Credentials,
    lasts: Duration,
) -> Result<Session> {
    app.limits.check_attempt(origin, Attempt::SignIn { email: &email }).await?;
    let account = app.order_client.check_password(email, password).await?;
    let account = account.ok_or(Error::Unauthenticated("the address or the password is wrong"))?;
    let (token, expires_ms) = app.identity.open_session(account, lasts).await?;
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
pub async fn check_arrival(app: &App, arrival: &Arrival, cookie: Option<&str>) -> Result<()> {
    if arrival.token.len() > MAX_TOKEN_BYTES {
        let detail = format!("token: must have at most {MAX_TOKEN_BYTES} bytes");
        return Err(Refusal::invalid(detail).into());
    }
    let arriving = app.identity.authenticate(&arrival.token).await?;
    if !arrival.replace && owner_of(app, cookie).await?.is_some_and(|who| who.key != arriving.key) {
        return Err(Refusal::conflict("another_buyer", "token: another buyer is signed in").into());
    }
    Ok(())
}
