//! Signing in and out with a cookie, for our own pages. Each change needs `X-Seckill-Page`.

use axum::{
    Extension, Json,
    extract::State,
    http::{HeaderMap, StatusCode},
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    App, AppState,
    accounts::{Credentials, check_password},
    admin::OperatorView,
    credentials::{BUYER, OPERATOR, SetCookie, require_our_page},
    extract::Body,
    problem::{Answer, Problem},
    views::Time,
};
use crate::{
    identity::{CONSOLE_SESSION_LASTS, PAGE_SESSION_LASTS, SignInError, SignedIn, expiry_ms_of},
    limits::Origin,
};

/// Browsers drop a cookie of more than 4,096 bytes without a word.
const MAX_TOKEN_BYTES: usize = 4_000;

type Done = Answer<(StatusCode, SetCookie)>;

#[derive(Deserialize, ToSchema)]
pub struct Arrival {
    /// A JWT from the shop. The sign-in ends when it expires, or after a day.
    token: String,
    /// Whether `token` may sign out another buyer. Anybody can send a link with a token of their own.
    #[serde(default)]
    replace: bool,
}

#[derive(Serialize, ToSchema)]
pub struct PageSession {
    #[schema(required)]
    buyer: Option<PageBuyer>,
}

#[derive(Serialize, ToSchema)]
pub struct PageBuyer {
    email: Option<String>,
    /// Known for a JWT.
    expires_at: Option<Time>,
}

#[derive(Deserialize, ToSchema)]
pub struct OperatorSignIn {
    token: String,
}

#[derive(Serialize, ToSchema)]
pub struct OperatorSession {
    #[schema(required)]
    operator: Option<OperatorView>,
}

fn unless_refused<T>(signed_in: Result<T, SignInError>) -> Answer<Option<T>> {
    match signed_in {
        Err(SignInError::Refused(_)) => Ok(None),
        other => Ok(Some(other?)),
    }
}

async fn present_buyer(app: &App, headers: &HeaderMap) -> Answer<Option<SignedIn>> {
    let Some(token) = BUYER.value(headers) else { return Ok(None) };
    unless_refused(app.identity.authenticate(token).await)
}

/// Whose the storefront's cookie is, if anybody's.
#[utoipa::path(get, path = "/api/v1/page-session", tag = "pages", responses((status = 200, body = PageSession)))]
pub async fn get_page_session(
    State(app): AppState,
    headers: HeaderMap,
) -> Answer<Json<PageSession>> {
    let expires_at = BUYER.value(&headers).and_then(expiry_ms_of).map(Time);
    let buyer = present_buyer(&app, &headers)
        .await?
        .map(|who| PageBuyer { email: who.buyer.email, expires_at });
    Ok(Json(PageSession { buyer }))
}

/// Sign in to the storefront, for a day.
#[utoipa::path(
    post, path = "/api/v1/page-session", tag = "pages", request_body = Credentials,
    params(("x-seckill-page" = String, Header)),
    responses(
        (status = 204, description = "The cookie is set."),
        (status = 403, description = "`cross_site`"),
    ),
)]
pub async fn open_page_session(
    State(app): AppState,
    Extension(origin): Extension<Origin>,
    headers: HeaderMap,
    Body(credentials): Body<Credentials>,
) -> Done {
    require_our_page(&headers)?;
    let account = check_password(&app, origin, credentials).await?;
    let (token, _) = app.identity.open_session(account, PAGE_SESSION_LASTS).await?;
    Ok((StatusCode::NO_CONTENT, BUYER.set(&token, PAGE_SESSION_LASTS, &app, &headers)))
}

/// Sign in to the storefront with the shop's JWT.
///
/// It is a route of its own so that it never waits behind passwords.
#[utoipa::path(
    post, path = "/api/v1/page-session/from-shop", tag = "pages", request_body = Arrival,
    params(("x-seckill-page" = String, Header)),
    responses(
        (status = 204, description = "The cookie is set."),
        (status = 403, description = "`cross_site`"),
        (status = 409, description = "`another_buyer`"),
    ),
)]
pub async fn arrive_from_shop(
    State(app): AppState,
    headers: HeaderMap,
    Body(Arrival { token, replace }): Body<Arrival>,
) -> Done {
    require_our_page(&headers)?;
    if token.len() > MAX_TOKEN_BYTES {
        return Err(Problem::invalid(format!("token: must have at most {MAX_TOKEN_BYTES} bytes")));
    }
    let arriving = app.identity.authenticate(&token).await?;
    let is_another = |who: SignedIn| who.holder != arriving.holder;
    if !replace && present_buyer(&app, &headers).await?.is_some_and(is_another) {
        return Err(Problem::conflict("another_buyer", "token: another buyer is signed in"));
    }
    Ok((StatusCode::NO_CONTENT, BUYER.set(&token, PAGE_SESSION_LASTS, &app, &headers)))
}

/// Sign out of the storefront.
#[utoipa::path(
    delete, path = "/api/v1/page-session", tag = "pages", params(("x-seckill-page" = String, Header)),
    responses((status = 204, description = "The cookie is removed."), (status = 403, description = "`cross_site`")),
)]
pub async fn end_page_session(State(app): AppState, headers: HeaderMap) -> Done {
    require_our_page(&headers)?;
    app.identity.end_session(BUYER.value(&headers).unwrap_or_default()).await?;
    Ok((StatusCode::NO_CONTENT, BUYER.clear(&app, &headers)))
}

/// Whose the console's cookie is, if anybody's.
#[utoipa::path(get, path = "/api/v1/operator-session", tag = "pages", responses((status = 200, body = OperatorSession)))]
pub async fn get_operator_session(
    State(app): AppState,
    headers: HeaderMap,
) -> Answer<Json<OperatorSession>> {
    let operator = match OPERATOR.value(&headers) {
        Some(cookie) => unless_refused(app.roster.by_cookie(cookie).await)?,
        None => None,
    };
    Ok(Json(OperatorSession { operator: operator.map(Into::into) }))
}

/// Sign in to the console with an operator's token, for 12 hours.
#[utoipa::path(
    post, path = "/api/v1/operator-session", tag = "pages", request_body = OperatorSignIn,
    params(("x-seckill-page" = String, Header)),
    responses((status = 204, description = "The cookie is set."), (status = 403, description = "`cross_site`")),
)]
pub async fn open_operator_session(
    State(app): AppState,
    headers: HeaderMap,
    Body(OperatorSignIn { token }): Body<OperatorSignIn>,
) -> Done {
    require_our_page(&headers)?;
    let cookie = app.roster.cookie_for(&token).await?;
    Ok((StatusCode::NO_CONTENT, OPERATOR.set(&cookie, CONSOLE_SESSION_LASTS, &app, &headers)))
}

/// Sign out of the console, in every browser.
#[utoipa::path(
    delete, path = "/api/v1/operator-session", tag = "pages", params(("x-seckill-page" = String, Header)),
    responses((status = 204, description = "The cookie is removed."), (status = 403, description = "`cross_site`")),
)]
pub async fn end_operator_session(State(app): AppState, headers: HeaderMap) -> Done {
    require_our_page(&headers)?;
    if let Some(operator) =
        unless_refused(app.roster.by_cookie(OPERATOR.value(&headers).unwrap_or_default()).await)?
    {
        app.roster.sign_out(operator.name).await?;
    }
    Ok((StatusCode::NO_CONTENT, OPERATOR.clear(&app, &headers)))
}
