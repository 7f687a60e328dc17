use chrono::Utc;
use reqwest::Method;
use seckill_platform::database::sql;
use serde_json::json;

use crate::harness::{App, Client, JWT_SECRET, Setup, jwt, until};

in_every_mode!(
    an_address_registers_once_whatever_its_case_and_spaces,
    an_unknown_address_and_a_wrong_password_get_the_same_answer,
    a_session_works_on_every_gateway_until_it_is_ended,
);

pub const PASSWORD: &str = "correct horse battery";

/// The account's id, and its owner, signed in.
pub async fn register_and_sign_in(app: &App, email: &str) -> (String, Client) {
    let (gateway, credentials) = (app.gateway(0), json!({ "email": email, "password": PASSWORD }));
    let account = gateway.post("/accounts", &credentials).await.expect(201);
    let session = gateway.post("/sessions", &credentials).await.expect(201);
    (
        account["id"].as_str().unwrap().to_owned(),
        gateway.with_token(session["token"].as_str().unwrap()),
    )
}

async fn an_address_registers_once_whatever_its_case_and_spaces(setup: Setup) {
    let app = setup.start().await;
    let register = async |email: &str, password: &str| {
        app.gateway(0).post("/accounts", &json!({ "email": email, "password": password })).await
    };
    assert_eq!(
        register(" Ann@Example.com ", PASSWORD).await.expect(201)["email"],
        "Ann@Example.com"
    );
    register("ann@example.COM", PASSWORD).await.expect_problem(409, "email_taken");
    // A collation would take this for the same address.
    register("änn@example.com", PASSWORD).await.expect(201);
    let credentials = json!({ "email": "  ANN@example.com", "password": PASSWORD });
    app.gateway(0).post("/sessions", &credentials).await.expect(201);

    for (email, password, field) in
        [("ann", PASSWORD, "email"), ("bo@example.com", "short", "password")]
    {
        assert!(
            register(email, password)
                .await
                .expect_problem(422, "invalid_request")
                .starts_with(field)
        );
    }
    assert_eq!(
        app.count(sql(
            "SELECT COUNT(DISTINCT hash) AS n FROM passwords WHERE hash LIKE '$argon2id$%'"
        ))
        .await,
        2
    );
}

async fn an_unknown_address_and_a_wrong_password_get_the_same_answer(setup: Setup) {
    let app = setup.start().await;
    register_and_sign_in(&app, "ann@example.com").await;
    let sign_in = async |email: &str, password: &str| {
        app.gateway(0).post("/sessions", &json!({ "email": email, "password": password })).await
    };
    let (unknown, wrong) =
        (sign_in("bo@example.com", PASSWORD).await, sign_in("ann@example.com", "guess").await);
    assert_eq!(unknown.text, wrong.text);
    wrong.expect_problem(401, "unauthenticated");
}

async fn a_session_works_on_every_gateway_until_it_is_ended(setup: Setup) {
    let mut app = setup.two_of_each().start().await;
    let (id, ann) = register_and_sign_in(&app, "ann@example.com").await;
    app.restart_all().await;
    let (sale, elsewhere) = (app.sale(json!({})).await, ann.at(app.gateway(1)));
    elsewhere.win(&sale).await;
    assert_eq!(app.orders(&sale).await[0]["buyer"], id);
    assert_eq!(app.mailbox.titled("You got it").await["To"][0]["Address"], "ann@example.com");

    elsewhere.get("/orders").await.expect(200);
    ann.call(Method::DELETE, "/sessions/current", None).await.expect(204);
    ann.get("/orders").await.expect_problem(401, "unauthenticated");
    until("the other gateway knows", async || elsewhere.get("/orders").await.status == 401).await;
}

#[tokio::test]
async fn a_reset_that_failed_halfway_is_named_at_the_sign_in() {
    let app = Setup::servers().start().await;
    let (id, _) = register_and_sign_in(&app, "ann@example.com").await;
    app.servers().redis.run::<()>(&["SET", &format!("seckill:v1:session-floor:{id}"), "2"]).await;
    let credentials = json!({ "email": "ann@example.com", "password": PASSWORD });
    let refused = app.gateway(0).post("/sessions", &credentials).await;
    assert!(refused.expect_problem(401, "unauthenticated").contains("a reset"));
}

#[tokio::test]
async fn redis_keeps_a_session_for_an_hour_and_not_its_token() {
    let app = Setup::servers().start().await;
    let token = register_and_sign_in(&app, "ann@example.com").await.1.token.unwrap();
    let redis = &app.servers().redis;
    let [key]: [String; 1] = redis.run(&["KEYS", "*"]).await;
    let value: Vec<u8> = redis.run(&["GET", &key]).await;
    let stored = format!("{key}{}", String::from_utf8_lossy(&value));
    assert!(!stored.contains(&token) && !stored.contains(&token.replace('-', "")));
    assert!((3_500..=3_600).contains(&redis.run::<i64>(&["TTL", &key]).await));
}

#[tokio::test]
async fn only_a_live_jwt_with_the_shops_signature_signs_in() {
    let app = Setup::standalone().start().await;
    let now = Utc::now().timestamp();
    let claims = json!({ "sub": "顧客 1", "exp": now + 600, "aud": "shop", "nbf": now + 5 });
    let good = jwt(JWT_SECRET, &claims);
    app.gateway(0).with_token(&good).get("/orders").await.expect(200);

    let (signed_part, payload) =
        (good.rsplit_once('.').unwrap().0, good.split('.').nth(1).unwrap());
    // {"alg":"none","typ":"JWT"}
    let unsigned = format!("eyJhbGciOiJub25lIiwidHlwIjoiSldUIn0.{payload}.");
    for token in [
        jwt(JWT_SECRET, &json!({ "sub": "a", "exp": now - 1 })),
        jwt(JWT_SECRET, &json!({ "sub": "a" })),
        jwt(JWT_SECRET, &json!({ "sub": "a", "exp": now + 900, "nbf": now + 600 })),
        jwt(JWT_SECRET, &json!({ "exp": now + 600 })),
        jwt(JWT_SECRET, &json!({ "sub": "", "exp": now + 600 })),
        jwt(JWT_SECRET, &json!({ "sub": "a".repeat(256), "exp": now + 600 })),
        jwt("the-key-of-some-other-shops-tokens", &claims),
        unsigned,
        format!("{signed_part}."),
        "3f2b8c1e-7a4d-4e6f-9b0a-5c8d7e6f1a2b".to_owned(),
    ] {
        app.gateway(0)
            .with_token(&token)
            .get("/orders")
            .await
            .expect_problem(401, "unauthenticated");
    }
}

#[tokio::test]
async fn a_jwt_cannot_pose_as_a_local_account() {
    let app = Setup::standalone().start().await;
    let (sale, (id, ann)) =
        (app.sale(json!({})).await, register_and_sign_in(&app, "ann@example.com").await);
    let order = ann.win(&sale).await;
    app.buyer_with(json!({ "sub": id }))
        .get(&sale.order_path(&order))
        .await
        .expect_problem(404, "not_found");
}

#[tokio::test]
async fn operator_routes_need_the_operators_token() {
    let app = Setup::standalone().start().await;
    let sale = app.sale(json!({})).await;
    let document = app.gateway(0).get("//openapi.json").await.expect(200);
    let mut checked = 0;
    for (path, operations) in document["paths"].as_object().unwrap() {
        let Some(path) = path.strip_prefix("/api/v1").filter(|path| path.starts_with("/admin"))
        else {
            continue;
        };
        let path = path.replace("{sale}", &sale.id).replace("{order}", "1").replace("{item}", "1");
        for method in operations.as_object().unwrap().keys() {
            let method: Method = method.to_uppercase().parse().unwrap();
            for caller in [app.gateway(0), &app.buyer(0)] {
                caller
                    .call(method.clone(), &path, None)
                    .await
                    .expect_problem(401, "unauthenticated");
            }
            checked += 1;
        }
    }
    assert!(checked >= 29);
}
