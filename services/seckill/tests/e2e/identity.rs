//! The shop's keys and origins, and the mails of local accounts.

use std::sync::{Arc, Mutex};

use aws_lc_rs::{
    encoding::AsDer,
    rsa::{KeyPair, KeySize},
};
use axum::{Router, routing::get};
use jsonwebtoken::{Algorithm, EncodingKey, Header, jwk::Jwk};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    accounts::register_and_sign_in,
    harness::{App, Client, JWT_SECRET, Process, Proxy, Setup, jwt, seckill, until},
};

in_every_mode!(
    an_address_is_verified_by_its_mail,
    a_password_reset_works_once_and_ends_every_session,
);

pub struct ShopKey(Header, EncodingKey);

impl ShopKey {
    pub fn new(id: &str, algorithm: Algorithm) -> Self {
        let key = if algorithm == Algorithm::RS256 {
            // The PKCS#1 key follows a PKCS#8 header of fixed length.
            EncodingKey::from_rsa_der(
                &KeyPair::generate(KeySize::Rsa2048).unwrap().as_der().unwrap().as_ref()[26..],
            )
        } else {
            EncodingKey::from_ec_der(
                &rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)
                    .unwrap()
                    .serialize_der(),
            )
        };
        Self(Header { kid: Some(id.into()), ..Header::new(algorithm) }, key)
    }

    pub fn public(&self) -> Value {
        let mut jwk = json!(Jwk::from_encoding_key(&self.1, self.0.alg).unwrap());
        jwk["kid"] = json!(self.0.kid);
        jwk
    }

    pub fn sign(&self, claims: &Value) -> String {
        jsonwebtoken::encode(&self.0, claims, &self.1).unwrap()
    }
}

#[tokio::test]
async fn jwts_are_checked_against_the_shops_rotating_keys() {
    let (rsa, curve) =
        (ShopKey::new("old", Algorithm::RS256), ShopKey::new("new", Algorithm::ES256));
    let published = Arc::new(Mutex::new(json!([{ "kty": "unheard-of" }, rsa.public()])));
    let keys = published.clone();
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let provider = Proxy::to(&format!("http://{}/jwks", listener.local_addr().unwrap())).await;
    let serve = async move || json!({ "keys": *keys.lock().unwrap() }).to_string();
    tokio::spawn(axum::serve(listener, Router::new().route("/jwks", get(serve))).into_future());
    let setup = Setup::standalone()
        .env("SECKILL_JWKS_URL", &provider.url)
        .env("SECKILL_JWT_ISSUER", "https://shop.example");
    let app = setup.env("SECKILL_JWT_AUDIENCE", "sales").start().await;

    let status =
        async |token: String| app.gateway(0).with_token(&token).get_once("/orders").await.status;
    let claims = json!({ "sub": "ann", "exp": 9_999_999_999_u64, "iss": "https://shop.example", "aud": ["web", "sales"] });
    assert_eq!(
        (status(rsa.sign(&claims)).await, status(jwt(JWT_SECRET, &claims)).await),
        (200, 200)
    );
    for (claim, value) in [
        ("iss", json!("https://other.example")),
        ("iss", json!(null)),
        ("aud", json!("web")),
        ("aud", json!(null)),
        ("exp", json!(1)),
    ] {
        let mut wrong = claims.clone();
        wrong[claim] = value;
        assert_eq!(
            (status(rsa.sign(&wrong)).await, status(jwt(JWT_SECRET, &wrong)).await),
            (401, 401),
            "{claim}"
        );
    }
    assert_eq!(status(ShopKey::new("old", Algorithm::RS256).sign(&claims)).await, 401);

    let before = provider.requests();
    let unknown =
        futures_util::future::join_all((0..50).map(|_| status(curve.sign(&claims)))).await;
    assert!(unknown == [401; 50] && provider.requests() - before < 10);

    *published.lock().unwrap() = json!([curve.public()]);
    assert_eq!(status(curve.sign(&claims)).await, 200);
    let successor = ShopKey::new("new", Algorithm::ES256);
    *published.lock().unwrap() = json!([successor.public()]);
    until("a new key under the old id works", async || {
        status(successor.sign(&claims)).await == 200
    })
    .await;
    provider.cut();
    assert_eq!(
        (status(rsa.sign(&claims)).await, status(successor.sign(&claims)).await),
        (503, 200)
    );
}

#[tokio::test]
async fn a_setting_that_needs_another_says_so() {
    let mut command = seckill(&["standalone", "--sandbox-checkout", "on"]);
    let folder = tempfile::TempDir::new().unwrap();
    command.env("SECKILL_DATA_DIR", folder.path()).env("SECKILL_PAYMENT_SECRET", "whsec_c2hvcnQ=");
    command.envs(
        ["JWKS", "CHECKOUT", "WEBHOOK"]
            .map(|name| (format!("SECKILL_{name}_URL"), "http://127.0.0.1:1")),
    );
    let (code, output) = Process::run(command).await;
    for expected in [
        "needs SECKILL_JWT_ISSUER",
        "cannot be used with SECKILL_SANDBOX",
        "needs SECKILL_WEBHOOK_SECRET",
        "SECKILL_PAYMENT_SECRET: it must be whsec_",
    ] {
        assert!(code == 1 && output.contains(expected), "{output}");
    }
}

#[tokio::test]
async fn registration_can_be_switched_off() {
    let app = Setup::standalone().env("SECKILL_REGISTRATION", "off").start().await;
    let account = json!({ "email": "a@example.com", "password": "12345678" });
    app.gateway(0).post("/accounts", &account).await.expect_problem(403, "registration_closed");
    app.buyer(0).win(&app.sale(json!({})).await).await;
}

/// The path of the link in the mail, and its token.
async fn link_in(app: &App, subject: &str) -> (String, String) {
    let text = app.mailbox.titled(subject).await["Text"].as_str().unwrap().to_owned();
    let path = text.split("https://sale.example").nth(1).unwrap().trim();
    (format!("/{path}"), path.split("token=").nth(1).unwrap().to_owned())
}

async fn an_address_is_verified_by_its_mail(setup: Setup) {
    let app = setup.two_of_each().env("SECKILL_PUBLIC_URL", "https://sale.example").start().await;
    let (_, ann) = register_and_sign_in(&app, "ann@example.com").await;
    ann.post("/email-verifications", &json!({})).await.expect(202);
    let (link, token) = link_in(&app, "Confirm your address").await;
    let is_verified = async || ann.get("/accounts/current").await.expect(200)["verified"] == true;

    assert!(ann.get(&link).await.text.contains("<form"));
    let reset = json!({ "token": token, "password": "new password" });
    ann.post("/password-resets/confirm", &reset).await.expect_problem(422, "invalid_request");
    ann.post("/email-verifications/confirm", &json!({ "token": format!("{token}0") }))
        .await
        .expect_problem(422, "invalid_request");
    assert!(!is_verified().await);
    assert!(ann.post(&link, &json!({})).await.text.contains("Your e-mail is confirmed"));
    assert!(is_verified().await);
    app.all_delivered().await;
    assert_eq!(app.mailbox.all().await.len(), 1);

    let registration =
        ann.request(Method::POST, "/accounts").header("accept-language", "zh-CN,en;q=0.5");
    Client::send(registration.json(&json!({ "email": "li@example.com", "password": "12345678" })))
        .await
        .expect(201);
    app.mailbox.titled("验证邮箱").await;
}

async fn a_password_reset_works_once_and_ends_every_session(setup: Setup) {
    let app = setup.two_of_each().env("SECKILL_PUBLIC_URL", "https://sale.example").start().await;
    let ((_, ann), visitor) = (register_and_sign_in(&app, "ann@example.com").await, app.gateway(0));
    let elsewhere = ann.at(app.gateway(1));
    for email in ["nobody@example.com", "ANN@example.com", "ann@example.com"] {
        visitor.post("/password-resets", &json!({ "email": email })).await.expect(202);
    }
    let (link, token) = link_in(&app, "Reset your password").await;
    let submit = |password: &str| {
        Client::send(
            visitor
                .request(Method::POST, &link)
                .header("content-type", "application/x-www-form-urlencoded")
                .body(format!("password={password}")),
        )
    };
    assert_eq!(submit("short").await.status, 422);
    elsewhere.get("/orders").await.expect(200);

    assert_eq!(submit("a+new+password").await.status, 200);
    ann.get("/orders").await.expect_problem(401, "unauthenticated");
    until("the other gateway knows", async || elsewhere.get("/orders").await.status == 401).await;
    let again = json!({ "token": token, "password": "a third password" });
    visitor.post("/password-resets/confirm", &again).await.expect_problem(422, "invalid_request");

    let sign_in = async |password: &str| {
        visitor
            .post("/sessions", &json!({ "email": "ann@example.com", "password": password }))
            .await
    };
    assert_eq!(sign_in("correct horse battery").await.status, 401);
    visitor
        .with_token(sign_in("a new password").await.json["token"].as_str().unwrap())
        .get("/orders")
        .await
        .expect(200);
    app.all_delivered().await;
    assert_eq!(
        app.mailbox.subjects().await.iter().filter(|subject| subject.starts_with("Reset")).count(),
        1
    );
}

#[tokio::test]
async fn the_shops_origin_may_call_the_api_and_no_other() {
    let app = Setup::standalone()
        .env("SECKILL_CORS_ORIGINS", "https://shop.example/, http://localhost:3000")
        .start()
        .await;
    let path = format!("{}/orders", app.sale(json!({})).await.path);
    let from = |origin: &str, method| {
        Client::send(
            app.gateway(0)
                .request(method, &path)
                .header("origin", origin)
                .header("access-control-request-method", "POST"),
        )
    };
    let preflight = from("https://shop.example", Method::OPTIONS).await;
    assert_eq!(
        (preflight.status, preflight.header("access-control-allow-origin")),
        (200, "https://shop.example")
    );
    assert_eq!(preflight.header("access-control-max-age"), "86400");
    assert!(preflight.header("access-control-allow-headers").contains("authorization"));

    let refusal = from("http://localhost:3000", Method::POST).await;
    assert_eq!(
        (refusal.status, refusal.header("access-control-expose-headers")),
        (401, "location,retry-after,etag")
    );
    assert!(refusal.header("vary").contains("origin"));
    assert_eq!(
        from("https://other.example", Method::OPTIONS).await.header("access-control-allow-origin"),
        ""
    );
}
