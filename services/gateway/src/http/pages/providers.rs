//! To an OpenID Connect provider, and back. A failure leads to the page for signing in.

use axum::{
    extract::State,
    http::{HeaderMap, header},
    response::{AppendHeaders, IntoResponse, Redirect, Response},
};
use serde::Deserialize;

use crate::{
    app::{
        Visitor,
        identity::{CONSOLE_SESSION_LASTS, FLOW_LASTS, Flow, PAGE_SESSION_LASTS},
        sign_in_with_provider::{self, Callback, Outcome},
    },
    http::{
        credentials::{BUYER, FLOW, OPERATOR, SetCookie, UNCONFIRMED},
        extract::{AppState, Params, ProviderInPath, accepted_language},
        problem::{Answer, Problem},
    },
};

#[derive(Deserialize)]
pub struct Departure {
    #[serde(default)]
    operator: bool,
    next: Option<String>,
}

#[derive(Deserialize)]
pub struct Return {
    state: Option<String>,
    code: Option<String>,
}

fn go_to(address: &str, cookies: Vec<SetCookie>) -> Response {
    let cookies = AppendHeaders(cookies.into_iter().flatten());
    ([(header::CACHE_CONTROL, "no-store")], cookies, Redirect::to(address)).into_response()
}

/// `news` is what the page tells.
fn sign_in_page(flow: &Flow, news: &str) -> String {
    let query = url::form_urlencoded::Serializer::new(String::new())
        .extend_pairs([("next", &*flow.next), ("provider", news)])
        .finish();
    format!("{}/sign-in?{query}", if flow.is_operator { "/admin" } else { "" })
}

fn failure(flow: &Flow, error: &anyhow::Error) -> Response {
    tracing::warn!(provider = flow.provider, error = format!("{error:#}"), "a sign-in has failed");
    go_to(&sign_in_page(flow, "failed"), Vec::new())
}

pub async fn leave(
    State(app): AppState,
    ProviderInPath(id): ProviderInPath,
    Params(Departure { operator, next }): Params<Departure>,
    headers: HeaderMap,
) -> Answer<Response> {
    if !app.oidc.serving(operator).any(|provider| provider.id() == id) {
        return Err(Problem::not_found("provider"));
    }
    let flow = Flow::new(id, operator, next);
    Ok(match sign_in_with_provider::begin(&app, &flow).await {
        Ok(address) => {
            go_to(&address, vec![FLOW.set(&app.oidc.seal(&flow), FLOW_LASTS, &app, &headers)])
        }
        Err(error) => failure(&flow, &error),
    })
}

pub async fn come_back(
    State(app): AppState,
    ProviderInPath(provider): ProviderInPath,
    Params(Return { state, code }): Params<Return>,
    visitor: Visitor,
    headers: HeaderMap,
) -> Response {
    let Some(flow) = FLOW.value(&headers).and_then(|cookie| app.oidc.open::<Flow>(cookie)) else {
        return go_to("/sign-in?provider=failed", Vec::new());
    };
    let callback =
        Callback { provider, state, code, locale: accepted_language(&headers).map(Into::into) };
    let (address, cookie) =
        match sign_in_with_provider::finish(&app, &flow, callback, &visitor).await {
            Ok(Outcome::Buyer(token)) => {
                (flow.next, BUYER.set(&token, PAGE_SESSION_LASTS, &app, &headers))
            }
            Ok(Outcome::Operator(cookie)) => {
                (flow.next, OPERATOR.set(&cookie, CONSOLE_SESSION_LASTS, &app, &headers))
            }
            Ok(Outcome::Unconfirmed(cookie)) => (
                sign_in_page(&flow, "unconfirmed"),
                UNCONFIRMED.set(&cookie, FLOW_LASTS, &app, &headers),
            ),
            Ok(Outcome::NoRole) => (sign_in_page(&flow, "no-role"), OPERATOR.clear(&app, &headers)),
            Err(error) => return failure(&flow, &error),
        };
    go_to(&address, vec![cookie, FLOW.clear(&app, &headers)])
}
