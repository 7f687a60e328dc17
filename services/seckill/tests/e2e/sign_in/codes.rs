//! A code by mail in place of a password.

use futures_util::future::join_all;
use seckill_platform::database::sql;
use serde_json::json;

use super::{ask_for_code, use_code};
use crate::{
    accounts::register_and_sign_in,
    harness::{Setup, until},
};

in_every_mode!(
    a_code_makes_an_account_and_works_once,
    a_code_ends_after_five_guesses_or_ten_minutes,
    the_owner_of_an_address_takes_it_from_whoever_registered_it,
);

const ANN: &str = "ann@example.com";

async fn a_code_makes_an_account_and_works_once(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let code = ask_for_code(&app, ANN).await;
    use_code(&app, "bo@example.com", &code).await.expect_problem(401, "unauthenticated");
    let typed = format!(" {} {}", &code[..4], &code[4..]);
    let mut tries = join_all((0..4).map(|_| use_code(&app, "Ann@example.com", &typed))).await;
    tries.sort_by_key(|reply| reply.status);
    assert_eq!(Vec::from_iter(tries.iter().map(|reply| reply.status)), [201, 401, 401, 401]);

    let ann = app.gateway(0).with_token(tries[0].json["token"].as_str().unwrap());
    ann.win(&app.sale(json!({ "eligibility": { "verified_email": true } })).await).await;
    let empty = json!({ "email": ANN, "password": "" });
    app.gateway(0).post("/sessions", &empty).await.expect(401);
    let account = json!({ "email": ANN, "password": "12345678" });
    app.gateway(0).post("/accounts", &account).await.expect_problem(409, "email_taken");
    use_code(&app, ANN, &ask_for_code(&app, ANN).await).await.expect(201);
}

async fn a_code_ends_after_five_guesses_or_ten_minutes(setup: Setup) {
    let app = setup.two_of_each().env("SECKILL_TRUSTED_PROXIES", "127.0.0.1").start().await;
    let code = ask_for_code(&app, ANN).await;
    for guess in 0..5 {
        use_code(&app, ANN, &guess.to_string()).await.expect(401);
    }
    use_code(&app, ANN, &code).await.expect(401);

    let code = ask_for_code(&app, "bo@example.com").await;
    app.execute(sql("UPDATE sign_in_codes SET expires_at_ms = expires_at_ms - 600000")).await;
    use_code(&app, "bo@example.com", &code).await.expect(401);
    // A code that nobody has used keeps no address from registering.
    register_and_sign_in(&app, "bo@example.com").await;

    let ask = async |tag: usize| {
        app.gateway(tag % 2)
            .post_once("/sign-in-codes", &json!({ "email": format!("ann+{tag}@example.com") }))
            .await
    };
    for tag in 1..10 {
        ask(tag).await.expect(202);
    }
    ask(10).await.expect_problem(429, "rate_limited");
    let elsewhere = app
        .gateway(0)
        .request(reqwest::Method::POST, "/sign-in-codes")
        .header("x-forwarded-for", "192.0.2.7");
    crate::harness::Client::send(elsewhere.json(&json!({ "email": ANN }))).await.expect(202);
}

async fn the_owner_of_an_address_takes_it_from_whoever_registered_it(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let (id, stranger) = register_and_sign_in(&app, ANN).await;
    let session = use_code(&app, ANN, &ask_for_code(&app, ANN).await).await.expect(201);
    let ann = app.gateway(0).with_token(session["token"].as_str().unwrap());
    assert_eq!(ann.get("/accounts/current").await.expect(200)["id"], id);
    until("the stranger is signed out", async || stranger.get("/orders").await.status == 401).await;
    let credentials = json!({ "email": ANN, "password": crate::accounts::PASSWORD });
    app.gateway(0).post("/sessions", &credentials).await.expect(401);
}

#[tokio::test]
async fn a_code_makes_no_account_where_registration_is_off() {
    let app = Setup::standalone().env("SECKILL_REGISTRATION", "off").start().await;
    app.gateway(0).post("/sign-in-codes", &json!({ "email": ANN })).await.expect(202);
    assert_eq!(app.count(sql("SELECT COUNT(*) AS n FROM accounts")).await, 0);
}
