//! Signing in and out with a cookie, for our own pages. Each change needs `X-Seckill-Page`.

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, StatusCode},
};
use seckill_api::{
    Arrival, CodeSignIn, Credentials, OperatorSession, OperatorSignIn, PageCodeSignIn, PageSession,
};

use super::{
    credentials::{BUYER, OPERATOR, SetCookie, UNCONFIRMED, require_our_page},
    extract::{AppState, Body},
    problem::{Answer, Problem},
};
use crate::app::{
    Visitor,
    identity::{CONSOLE_SESSION_LASTS, PAGE_SESSION_LASTS},
    operator_session, session, sign_in_with_provider,
};

type Done = Answer<(StatusCode, SetCookie)>;

/// Whose the storefront's cookie is, if anybody's.
#[utoipa::path(get, path = "/api/v1/page-session", tag = "pages", responses((status = 200, body = PageSession)))]
pub async fn get_page_session(
    State(app): AppState,
    headers: HeaderMap,
) -> Answer<Json<PageSession>> {
    Ok(Json(PageSession { buyer: session::page_buyer(&app, BUYER.value(&headers)).await? }))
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
    visitor: Visitor,
    headers: HeaderMap,
    Body(credentials): Body<Credentials>,
) -> Done {
    require_our_page(&headers)?;
    let token = session::sign_in(&app, &visitor, credentials, PAGE_SESSION_LASTS).await?.token;
    Ok((StatusCode::NO_CONTENT, BUYER.set(&token, PAGE_SESSION_LASTS, &app, &headers)))
}

/// Sign in to the storefront with the code from a mail, for a day.
#[utoipa::path(
    post, path = "/api/v1/page-session/with-code", tag = "pages", request_body = PageCodeSignIn,
    params(("x-seckill-page" = String, Header)),
    responses(
        (status = 204, description = "The cookie is set."),
        (status = 403, description = "`cross_site`, or `nothing_to_join`"),
    ),
)]
pub async fn open_page_session_with_code(
    State(app): AppState,
    visitor: Visitor,
    headers: HeaderMap,
    Body(PageCodeSignIn { email, code, join }): Body<PageCodeSignIn>,
) -> Done {
    require_our_page(&headers)?;
    let identity =
        sign_in_with_provider::unconfirmed(&app, UNCONFIRMED.value(&headers)).filter(|_| join);
    if join && identity.is_none() {
        return Err(Problem::forbidden(
            "nothing_to_join",
            "join: the sign-in at the provider is too old; begin again",
        ));
    }
    let session = session::sign_in_with_code(
        &app,
        &visitor,
        CodeSignIn { email, code },
        identity,
        PAGE_SESSION_LASTS,
    );
    Ok((
        StatusCode::NO_CONTENT,
        BUYER.set(&session.await?.token, PAGE_SESSION_LASTS, &app, &headers),
    ))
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
    visitor: Visitor,
    Body(arrival): Body<Arrival>,
) -> Done {
    require_our_page(&headers)?;
    session::check_arrival(&app, &visitor, &arrival, BUYER.value(&headers)).await?;
    Ok((StatusCode::NO_CONTENT, BUYER.set(&arrival.token, PAGE_SESSION_LASTS, &app, &headers)))
}

/// Sign out of the storefront.
#[utoipa::path(
    delete, path = "/api/v1/page-session", tag = "pages", params(("x-seckill-page" = String, Header)),
    responses((status = 204, description = "The cookie is removed."), (status = 403, description = "`cross_site`")),
)]
pub async fn end_page_session(State(app): AppState, headers: HeaderMap) -> Done {
    require_our_page(&headers)?;
    session::sign_out(&app, BUYER.value(&headers).unwrap_or_default()).await?;
    Ok((StatusCode::NO_CONTENT, BUYER.clear(&app, &headers)))
}

/// Whose the console's cookie is, if anybody's.
#[utoipa::path(get, path = "/api/v1/operator-session", tag = "pages", responses((status = 200, body = OperatorSession)))]
pub async fn get_operator_session(
    State(app): AppState,
    headers: HeaderMap,
) -> Answer<Json<OperatorSession>> {
    let operator = operator_session::owner_of(&app, OPERATOR.value(&headers)).await?;
    Ok(Json(OperatorSession { operator }))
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
    let cookie = operator_session::sign_in(&app, &token).await?;
    Ok((StatusCode::NO_CONTENT, OPERATOR.set(&cookie, CONSOLE_SESSION_LASTS, &app, &headers)))
}

/// Sign out of the console, in every browser.
#[utoipa::path(
    delete, path = "/api/v1/operator-session", tag = "pages", params(("x-seckill-page" = String, Header)),
    responses((status = 204, description = "The cookie is removed."), (status = 403, description = "`cross_site`")),
)]
pub async fn end_operator_session(State(app): AppState, headers: HeaderMap) -> Done {
    require_our_page(&headers)?;
    operator_session::sign_out(&app, OPERATOR.value(&headers)).await?;
    Ok((StatusCode::NO_CONTENT, OPERATOR.clear(&app, &headers)))
}
