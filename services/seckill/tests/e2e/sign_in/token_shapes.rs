//! Shops' JWTs, as real providers issue them.

use axum::{Router, routing::get};
use base64::{
    Engine,
    engine::general_purpose::{URL_SAFE, URL_SAFE_NO_PAD},
};
use jsonwebtoken::Algorithm;
use serde_json::{Value, json};

use super::with;
use crate::{
    harness::{App, Setup},
    identity::ShopKey,
};

async fn status(app: &App, claims: Value) -> u16 {
    app.buyer_with(with(json!({ "sub": "ann" }), claims)).get("/orders").await.status
}

#[tokio::test]
async fn anonymous_visitors_are_customers_only_by_a_setting() {
    let (strict, lax) = tokio::join!(
        Setup::standalone().start(),
        Setup::standalone().env("SECKILL_JWT_ANONYMOUS", "on").start()
    );
    for (claims, answer) in [
        (json!({ "role": "authenticated", "is_anonymous": true }), 401),
        (json!({ "role": "authenticated", "is_anonymous": false }), 200),
        (json!({ "firebase": { "identities": {}, "sign_in_provider": "anonymous" } }), 401),
        (json!({ "firebase": { "sign_in_provider": "google.com" } }), 200),
    ] {
        assert_eq!(
            (status(&strict, claims.clone()).await, status(&lax, claims.clone()).await),
            (answer, 200),
            "{claims}"
        );
    }
}

#[tokio::test]
async fn a_cognito_access_token_names_its_audience_as_client_id() {
    let app = Setup::standalone().env("SECKILL_JWT_AUDIENCE", "ours").start().await;
    for (claims, answer) in [
        (json!({ "token_use": "access", "client_id": "ours" }), 200),
        (json!({ "token_use": "access", "client_id": "theirs" }), 401),
        (json!({ "token_use": "access", "client_id": "ours", "aud": "another-api" }), 401),
        (json!({ "token_use": "id", "aud": "ours" }), 200),
    ] {
        assert_eq!(status(&app, claims.clone()).await, answer, "{claims}");
    }
}

#[tokio::test]
async fn entras_address_counts_only_with_xms_edov_and_a_rule_finds_keycloaks_roles() {
    let app = Setup::standalone().start().await;
    let invited = app.sale(json!({ "eligibility": { "invited": true } })).await;
    app.upload(&invited, "invited", "ann@example.com").await.expect(200);
    let verified = app.sale(json!({ "eligibility": { "verified_email": true } })).await;
    let entra = json!({ "sub": "ann", "email": "ann@example.com", "iss": "https://login.microsoftonline.com/1/v2.0" });
    for sale in [&invited, &verified] {
        let ask = async |more| {
            app.buyer_with(with(entra.clone(), more)).ask_for_pass(sale, json!({})).await
        };
        ask(json!({})).await.expect_problem(403, "unverified_email");
        ask(json!({ "xms_edov": false })).await.expect_problem(403, "unverified_email");
        ask(json!({ "xms_edov": true })).await.expect(201);
    }

    let sale = app
        .sale(
            json!({ "eligibility": { "claim": { "name": "realm_access.roles", "value": "vip" } } }),
        )
        .await;
    for (roles, answer) in [(json!(["user", "vip"]), 201), (json!(["user"]), 403)] {
        let buyer = app.buyer_with(json!({ "sub": "bo", "realm_access": { "roles": roles } }));
        buyer.ask_for_pass(&sale, json!({})).await.expect(answer);
    }
}

#[tokio::test]
async fn a_padded_or_zero_led_key_is_read() {
    let shapes = [
        ("n", 0, Algorithm::RS256),
        ("n", 1, Algorithm::RS256),
        ("e", 1, Algorithm::RS256),
        ("x", 0, Algorithm::ES256),
        ("y", 1, Algorithm::ES256),
    ];
    let keys = shapes.map(|(name, zeros, algorithm)| {
        let key = ShopKey::new(&format!("{name}{zeros}"), algorithm);
        let mut public = key.public();
        let number = URL_SAFE_NO_PAD.decode(public[name].as_str().unwrap()).unwrap();
        public[name] = URL_SAFE.encode([vec![0; zeros], number].concat()).into();
        (key, public)
    });
    let document = json!({ "keys": keys.each_ref().map(|(_, public)| public) }).to_string();
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let setup = Setup::standalone()
        .env("SECKILL_JWKS_URL", &format!("http://{}", listener.local_addr().unwrap()));
    tokio::spawn(
        axum::serve(listener, Router::new().route("/", get(async || document))).into_future(),
    );
    let app =
        setup.env("SECKILL_JWT_ISSUER", "shop").env("SECKILL_JWT_AUDIENCE", "ours").start().await;
    for (key, public) in keys {
        let token = key
            .sign(&json!({ "sub": "ann", "exp": 9_999_999_999_u64, "iss": "shop", "aud": "ours" }));
        assert_eq!(
            app.gateway(0).with_token(&token).get("/orders").await.status,
            200,
            "{}",
            public["kid"]
        );
    }
}
