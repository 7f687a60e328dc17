//! One OpenID Connect provider: discovery, and the code flow with PKCE.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use anyhow::{Context, anyhow, ensure};
use futures_util::future::BoxFuture;
use openidconnect::{
    AsyncHttpClient, AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken,
    EndpointMaybeSet, EndpointNotSet, EndpointSet, HttpRequest, HttpResponse, IssuerUrl, Nonce,
    PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, Scope, TokenResponse,
    core::{CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreProviderMetadata},
};
use seckill_api::RoleView;
use seckill_domain::claims;
use seckill_platform::http_client;
use serde::Deserialize;
use serde_json::Value;
use tokio::{sync::Mutex, time::Instant};

use super::{oidc_flow::Flow, shop_tokens::claims_of};

/// How long a key that the provider has withdrawn may still be accepted.
const TRUST_FOR: Duration = Duration::from_secs(300);
const DISCOVER_AT_MOST_EVERY: Duration = Duration::from_secs(2);
const ANSWER_WITHIN: Duration = Duration::from_secs(10);
const MAX_ANSWER_BYTES: usize = 1 << 20;
const MAX_ID_BYTES: usize = 40;

type Client = CoreClient<
    EndpointSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointMaybeSet,
    EndpointMaybeSet,
>;
type Discovered = Result<Arc<Client>, String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OidcSettings {
    /// In addresses.
    pub id: String,
    /// On the button. By default, the id.
    name: Option<String>,
    issuer: String,
    client_id: String,
    client_secret: Option<String>,
    /// Besides `openid`. By default, `email` and `profile`.
    scopes: Option<Vec<String>>,
    /// By default they may.
    buyers: Option<bool>,
    operators: Option<OperatorRoles>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OperatorRoles {
    claim: String,
    /// By the claim's value.
    roles: BTreeMap<String, RoleView>,
}

pub struct OidcProvider {
    settings: OidcSettings,
    issuer: IssuerUrl,
    redirect_url: RedirectUrl,
    http: Http,
    discovered: Mutex<Option<(Instant, Discovered)>>,
}

impl OidcProvider {
    pub fn new(settings: OidcSettings, public_url: &str) -> anyhow::Result<Self> {
        let is_plain =
            |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
        ensure!(
            (1..=MAX_ID_BYTES).contains(&settings.id.len()) && settings.id.bytes().all(is_plain),
            "id: it must have 1 to {MAX_ID_BYTES} small letters, digits and hyphens"
        );
        let issuer = IssuerUrl::new(settings.issuer.trim().into()).ok();
        let issuer = issuer.filter(|it| ["http", "https"].contains(&it.url().scheme()));
        let issuer = issuer.context("issuer: it must be a URL that starts with https://")?;
        ensure!(
            !issuer.contains("/.well-known/"),
            "issuer: leave out /.well-known/openid-configuration"
        );
        let http = http_client::builder(&issuer)
            .timeout(ANSWER_WITHIN)
            .https_only(issuer.url().scheme() == "https")
            .redirect(reqwest::redirect::Policy::none());
        let redirect_url =
            RedirectUrl::new(format!("{public_url}/sign-in/{}/callback", settings.id))?;
        Ok(Self {
            settings,
            issuer,
            redirect_url,
            http: Http(http.build()?),
            discovered: Mutex::default(),
        })
    }

    pub fn id(&self) -> &str {
        &self.settings.id
    }

    pub(crate) fn name(&self) -> &str {
        self.settings.name.as_deref().unwrap_or(self.id())
    }

    pub(crate) fn serves(&self, operators: bool) -> bool {
        if operators {
            self.settings.operators.is_some()
        } else {
            self.settings.buyers != Some(false)
        }
    }

    /// The highest that the claim gives. Users choose their own address, so it counts only if it is verified.
    pub(crate) fn role_of(&self, token: &Value) -> Option<RoleView> {
        let OperatorRoles { claim, roles } = self.settings.operators.as_ref()?;
        if claim == "email" && claims::is_email_verified(token) != Some(true) {
            return None;
        }
        let is_given = |role: &RoleView| {
            roles.iter().any(|(value, it)| it == role && claims::has(token, claim, value))
        };
        [RoleView::Admin, RoleView::Support, RoleView::Door].into_iter().find(is_given)
    }

    /// A stored format. A subject is unique only for its issuer.
    pub(crate) fn key_of(&self, token: &Value) -> blake3::Hash {
        let person = format!("{}\n{}", *self.issuer, token["sub"].as_str().unwrap_or_default());
        blake3::derive_key("seckill v1 identity", person.as_bytes()).into()
    }

    pub(crate) async fn authorization_url(&self, flow: &Flow) -> anyhow::Result<String> {
        let (state, nonce) = (CsrfToken::new(flow.state.clone()), Nonce::new(flow.nonce.clone()));
        let scopes =
            self.settings.scopes.clone().unwrap_or_else(|| vec!["email".into(), "profile".into()]);
        let verifier = PkceCodeVerifier::new(flow.verifier.clone());
        let (url, ..) = self
            .client(TRUST_FOR)
            .await?
            .authorize_url(CoreAuthenticationFlow::AuthorizationCode, || state, || nonce)
            .add_scopes(scopes.into_iter().map(Scope::new))
            .set_pkce_challenge(PkceCodeChallenge::from_code_verifier_sha256(&verifier))
            .url();
        Ok(url.into())
    }

    /// Gives the ID token's claims, once its signature, issuer, audience, time and nonce are right.
    pub(crate) async fn exchange(&self, flow: &Flow, code: String) -> anyhow::Result<Value> {
        let client = self.client(TRUST_FOR).await?;
        let request = client.exchange_code(AuthorizationCode::new(code))?;
        let request = request.set_pkce_verifier(PkceCodeVerifier::new(flow.verifier.clone()));
        let answer = request.request_async(&self.http).await.map_err(|error| match error {
            openidconnect::RequestTokenError::Request(cause) => anyhow!("no token: {cause}"),
            // Its source may quote the token.
            error => anyhow!("no token: {error}"),
        })?;
        let (token, nonce) = (
            answer.id_token().context("the answer has no ID token")?,
            Nonce::new(flow.nonce.clone()),
        );
        let check = |client: &Client| token.claims(&client.id_token_verifier(), &nonce).map(drop);
        if check(&client).is_err() {
            // The provider may have a new key.
            check(&*self.client(DISCOVER_AT_MOST_EVERY).await?)?;
        }
        claims_of(&token.to_string()).context("the ID token cannot be read")
    }

    async fn client(&self, max_age: Duration) -> anyhow::Result<Arc<Client>> {
        let mut known = self.discovered.lock().await;
        let is_fresh = |(at, found): &(Instant, Discovered)| {
            at.elapsed() < if found.is_ok() { max_age } else { DISCOVER_AT_MOST_EVERY }
        };
        let found = match known.as_ref().filter(|known| is_fresh(known)) {
            Some((_, found)) => found.clone(),
            None => {
                let found = self.discover().await.map_err(|error| format!("discovery: {error:#}"));
                known.insert((Instant::now(), found)).1.clone()
            }
        };
        found.map_err(anyhow::Error::msg)
    }

    async fn discover(&self) -> anyhow::Result<Arc<Client>> {
        let metadata =
            CoreProviderMetadata::discover_async(self.issuer.clone(), &self.http).await?;
        let methods = metadata.token_endpoint_auth_methods_supported();
        let takes_basic =
            methods.is_none_or(|all| all.contains(&CoreClientAuthMethod::ClientSecretBasic));
        let (id, secret) =
            (ClientId::new(self.settings.client_id.clone()), self.settings.client_secret.clone());
        let client =
            CoreClient::from_provider_metadata(metadata, id, secret.map(ClientSecret::new))
                .set_auth_type(if takes_basic {
                    AuthType::BasicAuth
                } else {
                    AuthType::RequestBody
                });
        Ok(client.set_redirect_uri(self.redirect_url.clone()).into())
    }
}

/// The crate's own client is an older reqwest.
struct Http(reqwest::Client);

impl<'c> AsyncHttpClient<'c> for Http {
    type Error = std::io::Error;
    type Future = BoxFuture<'c, std::io::Result<HttpResponse>>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        let send = async move {
            let response = self.0.execute(request.try_into()?).await;
            let response = response.map_err(|error| anyhow!(http_client::cause(error)))?;
            let mut answer = HttpResponse::default();
            (*answer.status_mut(), *answer.headers_mut()) =
                (response.status(), response.headers().clone());
            *answer.body_mut() = http_client::read_at_most(response, MAX_ANSWER_BYTES).await?;
            anyhow::Ok(answer)
        };
        Box::pin(async { send.await.map_err(std::io::Error::other) })
    }
}
