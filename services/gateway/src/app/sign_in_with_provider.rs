//! Signing in through an OpenID Connect provider, for buyers and for operators.

use anyhow::{Context, anyhow, ensure};
use seckill_domain::claims::is_email_verified;
use seckill_platform::email;
use serde_json::Value;

use super::{
    error::Error,
    identity::{Flow, OidcProvider, PAGE_SESSION_LASTS},
    session,
    sign_in_history::Visitor,
    state::App,
};
use crate::backends::order_client::{Operator, ProviderIdentity};

const MAX_NAME_CHARS: usize = 150;

/// Each has what its cookie is to hold.
pub enum Outcome {
    Buyer(String),
    Operator(String),
    /// The provider does not vouch for an address. A code by mail can join the identity to one.
    Unconfirmed(String),
    NoRole,
}

fn provider<'a>(app: &'a App, flow: &Flow) -> anyhow::Result<&'a OidcProvider> {
    app.oidc
        .serving(flow.is_operator)
        .find(|it| it.id() == flow.provider)
        .context("there is no such provider")
}

/// Where the browser goes.
pub async fn begin(app: &App, flow: &Flow) -> anyhow::Result<String> {
    provider(app, flow)?.authorization_url(flow).await
}

pub struct Callback {
    /// From the path, so that one provider cannot pass its answer off as another's.
    pub provider: String,
    pub state: Option<String>,
    pub code: Option<String>,
    /// The browser's.
    pub locale: Option<String>,
}

pub async fn finish(
    app: &App,
    flow: &Flow,
    callback: Callback,
    visitor: &Visitor,
) -> anyhow::Result<Outcome> {
    let is_ours =
        callback.provider == flow.provider && callback.state.as_ref() == Some(&flow.state);
    ensure!(is_ours, "the state is not that of this browser's sign-in");
    let provider = provider(app, flow)?;
    let token =
        provider.exchange(flow, callback.code.context("the provider gave no code")?).await?;
    let outcome = match flow.is_operator {
        true => as_operator(app, provider, &token).await,
        false => as_buyer(app, provider, &token, callback.locale, visitor).await,
    };
    outcome.map_err(|error| anyhow!("{error:?}"))
}

async fn as_buyer(
    app: &App,
    provider: &OidcProvider,
    token: &Value,
    locale: Option<String>,
    visitor: &Visitor,
) -> Result<Outcome, Error> {
    let identity = ProviderIdentity {
        key: provider.key_of(token).as_bytes().into(),
        provider: provider.id().into(),
    };
    let address = token["email"]
        .as_str()
        .filter(|it| email::is_valid(it) && is_email_verified(token) == Some(true));
    let name = token["name"].as_str().unwrap_or_default().into();
    let Some(proven) = app
        .order_client
        .use_identity(identity.clone(), address.map(Into::into), name, locale)
        .await?
    else {
        return Ok(Outcome::Unconfirmed(app.oidc.seal(&(identity.key, identity.provider))));
    };
    let method = format!("oidc:{}", provider.id());
    Ok(Outcome::Buyer(
        session::open(app, proven, visitor, &method, PAGE_SESSION_LASTS).await?.token,
    ))
}

/// From the cookie of [`Outcome::Unconfirmed`].
pub fn unconfirmed(app: &App, cookie: Option<&str>) -> Option<ProviderIdentity> {
    let (key, provider) = app.oidc.open(cookie?)?;
    Some(ProviderIdentity { key, provider })
}

async fn as_operator(app: &App, provider: &OidcProvider, token: &Value) -> Result<Outcome, Error> {
    let key = provider.key_of(token);
    let name = ["email", "preferred_username", "name", "sub"]
        .iter()
        .find_map(|claim| token[claim].as_str());
    let name: String = name
        .unwrap_or_default()
        .chars()
        .filter(|it| !it.is_control())
        .take(MAX_NAME_CHARS)
        .collect();
    // Users can choose these claims, so a part of the key tells namesakes apart in the log.
    let name = format!("{name} ({} {})", provider.id(), &key.to_hex()[..4]);
    let cookie = app.roster.cookie_for_identity(key, name, provider.role_of(token)).await?;
    Ok(cookie.map_or(Outcome::NoRole, Outcome::Operator))
}

/// Only such an operator's name ends with the start of their key.
pub fn is_from_provider(operator: &Operator) -> bool {
    matches!(operator.token_hash[..], [a, b, ..] if operator.name.ends_with(&format!(" {a:02x}{b:02x})")))
}
