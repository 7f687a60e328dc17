//! OpenID Connect, against a provider that signs whatever a test asks. A real one is in `browser::sign_in`.

use std::{collections::HashMap, sync::Arc};

use aws_lc_rs::digest::{SHA256, digest};
use axum::{
    Form, Json, Router,
    http::StatusCode,
    routing::{get, post},
};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use jsonwebtoken::Algorithm;
use reqwest::{Method, Url, redirect::Policy};
use serde_json::{Value, json};

use super::{mailed_code, with};
use crate::{
    accounts::register_and_sign_in,
    harness::{App, Client, Reply, Setup, until},
    identity::ShopKey,
};

in_every_mode!(an_identity_joins_an_account_only_on_proof);

/// A code is the challenge, a space and the ID token.
async fn exchange(Form(form): Form<HashMap<String, String>>) -> (StatusCode, Json<Value>) {
    let (challenge, token) = form["code"].split_once(' ').unwrap();
    match URL_SAFE_NO_PAD.encode(digest(&SHA256, form["code_verifier"].as_bytes())) == challenge {
        true => (
            StatusCode::OK,
            Json(json!({ "access_token": "a", "token_type": "Bearer", "id_token": token })),
        ),
        false => (StatusCode::BAD_REQUEST, Json(json!({ "error": "invalid_grant" }))),
    }
}

struct Shop {
    app: App,
    issuer: String,
    key: Arc<ShopKey>,
    browser: reqwest::Client,
}

/// A browser that is at the provider.
#[derive(Clone)]
struct Visit {
    cookie: String,
    provider: &'static str,
    asked: HashMap<String, String>,
}

fn cookie(reply: &Reply, name: &str) -> Option<String> {
    let mut pairs = reply
        .headers
        .get_all("set-cookie")
        .iter()
        .filter_map(|it| it.to_str().unwrap().split(';').next());
    pairs.find(|pair| pair.starts_with(name) && !pair.ends_with('=')).map(Into::into)
}

impl Shop {
    async fn start(setup: Setup) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (issuer, key) = (
            format!("http://{}", listener.local_addr().unwrap()),
            Arc::new(ShopKey::new("k", Algorithm::RS256)),
        );
        let metadata = json!({
            "issuer": issuer, "authorization_endpoint": format!("{issuer}/auth"), "token_endpoint": format!("{issuer}/token"),
            "jwks_uri": format!("{issuer}/keys"), "response_types_supported": ["code"], "subject_types_supported": ["public"],
            "id_token_signing_alg_values_supported": ["RS256"],
        });
        let keys = json!({ "keys": [key.public()] });
        let router = Router::new()
            .route("/.well-known/openid-configuration", get(async || Json(metadata)))
            .route("/keys", get(async || Json(keys)))
            .route("/token", post(exchange));
        tokio::spawn(axum::serve(listener, router).into_future());
        let roles = json!({ "claim": "realm_access.roles", "roles": { "boss": "admin", "help": "support" } });
        let providers = json!([
            { "id": "one", "issuer": issuer, "client_id": "ours", "client_secret": "s", "operators": roles },
            { "id": "two", "issuer": issuer, "client_id": "ours" },
            { "id": "mail", "issuer": issuer, "client_id": "ours", "operators": { "claim": "email", "roles": { "ann@example.com": "admin" } } },
            { "id": "away", "issuer": format!("{issuer}/away"), "client_id": "ours" },
        ]);
        let app = setup
            .two_of_each()
            .with_public_url()
            .env("SECKILL_OIDC_PROVIDERS", &providers.to_string())
            .start()
            .await;
        let browser =
            reqwest::Client::builder().no_proxy().tls_certs_only([]).redirect(Policy::none());
        Self { app, issuer, key, browser: browser.build().unwrap() }
    }

    async fn leave(&self, path: &str) -> Reply {
        Client::send(self.browser.get(format!("{}/sign-in/{path}", self.app.gateway(0).url))).await
    }

    async fn visit(&self, query: &str) -> Visit {
        self.visit_at("one", query).await
    }

    async fn visit_at(&self, provider: &'static str, query: &str) -> Visit {
        let reply = self.leave(&format!("{provider}?next=/orders&{query}")).await;
        let asked =
            Url::parse(reply.header("location")).unwrap().query_pairs().into_owned().collect();
        Visit { cookie: cookie(&reply, "seckill_flow").unwrap(), provider, asked }
    }

    /// To another gateway, as a load balancer may have it.
    async fn come_back(
        &self,
        Visit { cookie, provider, asked }: Visit,
        key: &ShopKey,
        claims: Value,
    ) -> Reply {
        let usual = json!({
            "iss": self.issuer, "aud": "ours", "sub": "1", "iat": 1, "exp": 9_999_999_999_u64, "nonce": asked["nonce"],
            "email": "ann@example.com", "email_verified": true,
        });
        let code = format!("{} {}", asked["code_challenge"], key.sign(&with(usual, claims)));
        let request =
            self.browser.get(format!("{}/sign-in/{provider}/callback", self.app.gateway(1).url));
        Client::send(
            request.query(&[("state", &asked["state"]), ("code", &code)]).header("cookie", cookie),
        )
        .await
    }

    async fn sign_in(&self, query: &str, claims: Value) -> Reply {
        self.come_back(self.visit(query).await, &self.key, claims).await
    }

    async fn as_page(&self, cookie: &str, method: Method, path: &str, body: Value) -> Reply {
        let request = self.app.gateway(0).request(method, path).header("x-seckill-page", "1");
        Client::send(request.header("cookie", cookie).json(&body)).await
    }

    async fn account_of(&self, signed_in: &Reply) -> Value {
        let cookie = cookie(signed_in, "seckill_buyer").unwrap();
        self.as_page(&cookie, Method::GET, "/accounts/current", json!({})).await.expect(200)["id"]
            .take()
    }
}

#[tokio::test]
async fn a_wrong_state_nonce_verifier_issuer_audience_key_or_time_signs_nobody_in() {
    let shop = Shop::start(Setup::standalone()).await;
    let fails = |why: &str, reply: Reply| {
        assert!(
            reply.header("location").ends_with("provider=failed")
                && cookie(&reply, "seckill_").is_none(),
            "{why}"
        );
    };
    for claims in [
        json!({ "iss": "http://127.0.0.1:1" }),
        json!({ "aud": "theirs" }),
        json!({ "nonce": null }),
        json!({ "exp": 2 }),
    ] {
        fails(&claims.to_string(), shop.sign_in("", claims).await);
    }
    let (visit, other) = (shop.visit("").await, shop.visit("").await);
    for name in ["state", "nonce", "code_challenge"] {
        let mut mixed = visit.clone();
        mixed.asked.insert(name.into(), other.asked[name].clone());
        fails(name, shop.come_back(mixed, &shop.key, json!({})).await);
    }
    fails(
        "no cookie",
        shop.come_back(Visit { cookie: "a=b".into(), ..visit.clone() }, &shop.key, json!({})).await,
    );
    fails(
        "provider",
        shop.come_back(Visit { provider: "two", ..visit.clone() }, &shop.key, json!({})).await,
    );
    fails(
        "key",
        shop.come_back(visit.clone(), &ShopKey::new("k", Algorithm::RS256), json!({})).await,
    );
    fails("discovery", shop.leave("away").await);
    assert_eq!(
        (shop.leave("none").await.status, shop.leave("two?operator=true").await.status),
        (404, 404)
    );

    let reply = shop.come_back(visit, &shop.key, json!({})).await;
    assert!(reply.header("location") == "/orders" && shop.account_of(&reply).await.is_string());
}

async fn an_identity_joins_an_account_only_on_proof(setup: Setup) {
    let shop = Shop::start(setup).await;
    let (id, stranger) = register_and_sign_in(&shop.app, "ann@example.com").await;
    let mut waiting = String::new();
    for claims in [
        json!({ "email_verified": false }),
        json!({ "email_verified": null }),
        json!({ "xms_edov": false }),
    ] {
        let reply = shop.sign_in("", claims).await;
        assert!(
            reply.header("location").ends_with("provider=unconfirmed")
                && cookie(&reply, "seckill_buyer").is_none()
        );
        waiting = cookie(&reply, "seckill_identity").unwrap();
    }
    stranger.get("/orders").await.expect(200);

    assert_eq!(shop.account_of(&shop.sign_in("", json!({ "sub": "2" })).await).await, id);
    until("whoever set the password is signed out", async || {
        stranger.get("/orders").await.status == 401
    })
    .await;
    let moved = shop.sign_in("", json!({ "sub": "2", "email": "new@example.com" })).await;
    assert_eq!(shop.account_of(&moved).await, id);

    shop.as_page(&waiting, Method::POST, "/sign-in-codes", json!({ "email": "ann@example.com" }))
        .await
        .expect(202);
    let code = json!({ "email": "ann@example.com", "code": mailed_code(&shop.app, "Your code").await, "join": true });
    shop.as_page("a=b", Method::POST, "/page-session/with-code", code.clone())
        .await
        .expect_problem(403, "nothing_to_join");
    shop.as_page(&waiting, Method::POST, "/page-session/with-code", code).await.expect(204);
    assert_eq!(
        shop.account_of(&shop.sign_in("", json!({ "email_verified": false })).await).await,
        id
    );

    shop.app.admin.post("/admin/buyers/erase", &json!({ "buyer": id })).await.expect(200);
    assert_ne!(shop.account_of(&shop.sign_in("", json!({ "sub": "2" })).await).await, id);
}

#[tokio::test]
async fn an_operators_role_follows_the_claim() {
    let shop = Shop::start(Setup::standalone()).await;
    let sign_in = async |roles: Value| {
        shop.sign_in("operator=true", json!({ "realm_access": { "roles": roles } })).await
    };
    let operator = async |cookie: &str| {
        shop.as_page(cookie, Method::GET, "/operator-session", json!({})).await.expect(200)["operator"].take()
    };
    let first = cookie(&sign_in(json!(["help", "boss"])).await, "seckill_operator").unwrap();
    assert_eq!(operator(&first).await["role"], "admin");
    assert!(operator(&first).await["name"].as_str().unwrap().starts_with("ann@example.com (one "));
    sign_in(json!(["help"])).await;
    assert_eq!(operator(&first).await["role"], "support");
    let refused = sign_in(json!(["user"])).await;
    assert!(
        refused.header("location").ends_with("provider=no-role")
            && cookie(&refused, "seckill_").is_none()
    );
    assert_eq!(operator(&first).await, json!(null));

    let again = cookie(&sign_in(json!(["boss"])).await, "seckill_operator").unwrap();
    assert_eq!(operator(&first).await, json!(null));
    let name = operator(&again).await["name"].as_str().unwrap().to_owned();
    shop.app.admin.post(&format!("/admin/operators/{name}/token"), &json!({})).await.expect(422);
}

#[tokio::test]
async fn an_address_gives_a_role_only_if_it_is_verified() {
    let shop = Shop::start(Setup::standalone()).await;
    for is_verified in [false, true] {
        let visit = shop.visit_at("mail", "operator=true").await;
        let reply =
            shop.come_back(visit, &shop.key, json!({ "email_verified": is_verified })).await;
        assert_eq!(cookie(&reply, "seckill_operator").is_some(), is_verified);
    }
}

#[tokio::test]
async fn without_registration_an_identity_makes_one_account() {
    let shop = Shop::start(Setup::standalone().env("SECKILL_REGISTRATION", "off")).await;
    let waiting =
        cookie(&shop.sign_in("", json!({ "email_verified": false })).await, "seckill_identity")
            .unwrap();
    for (email, joins) in [
        ("a@example.com", [(false, 401), (true, 204)]),
        ("b@example.com", [(false, 401), (true, 401)]),
    ] {
        shop.as_page(&waiting, Method::POST, "/sign-in-codes", json!({ "email": email }))
            .await
            .expect(202);
        let code = mailed_code(&shop.app, "Your code").await;
        for (join, status) in joins {
            let body = json!({ "email": email, "code": code, "join": join });
            shop.as_page(&waiting, Method::POST, "/page-session/with-code", body)
                .await
                .expect(status);
        }
    }
}
