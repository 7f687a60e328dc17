//! The history of sign-ins, signing out everywhere, and deleting an account.

use reqwest::Method;
use seckill_platform::database::sql;
use serde_json::json;

use super::{ask_for_code, use_code};
use crate::{
    accounts::register_and_sign_in,
    harness::{App, Client, Setup, each, until},
};

in_every_mode!(
    a_buyer_sees_their_sign_ins_signs_out_everywhere_and_leaves,
    an_arrival_from_the_shop_is_kept_for_90_days_or_until_it_is_erased,
);

async fn kept(app: &App) -> i64 {
    app.count(sql("SELECT COUNT(*) AS n FROM sign_ins")).await
}

async fn a_buyer_sees_their_sign_ins_signs_out_everywhere_and_leaves(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let (id, _) = register_and_sign_in(&app, "ann@example.com").await;
    register_and_sign_in(&app, "bo@example.com").await;
    let sign_in = async || {
        let session =
            use_code(&app, "ann@example.com", &ask_for_code(&app, "ann@example.com").await).await;
        app.gateway(0).with_token(session.expect(201)["token"].as_str().unwrap())
    };
    let (phone, laptop) = (sign_in().await, sign_in().await.at(app.gateway(1)));
    let own = phone.get("/accounts/current/sign-ins").await.expect(200)["items"].take();
    assert_eq!(each(&own, "method"), ["code", "code", "password"]);
    assert_eq!(own[0]["address"], "127.0.0.1");
    assert_eq!(app.cli_json(&["sign-ins", "--buyer", &id]).await, own);
    assert_eq!(app.cli_json(&["sign-ins", "--email", "Ann@example.com"]).await, own);

    laptop.get("/orders").await.expect(200);
    phone.call(Method::DELETE, "/sessions", None).await.expect(204);
    phone.get("/orders").await.expect(401);
    until("the laptop is signed out", async || laptop.get("/orders").await.status == 401).await;

    let (ann, sale) = (sign_in().await, app.sale(json!({})).await);
    let order = ann.win(&sale).await;
    ann.call(Method::DELETE, "/accounts/current", None).await.expect_problem(409, "open_orders");
    app.pay("p", &order).await;
    ann.call(Method::DELETE, "/accounts/current", None).await.expect(204);
    ann.get("/orders").await.expect(401);
    assert_eq!(
        (app.details(&sale, &order).await["email"].take(), kept(&app).await),
        (json!(null), 1)
    );
}

async fn an_arrival_from_the_shop_is_kept_for_90_days_or_until_it_is_erased(setup: Setup) {
    let mut app = setup.env("SECKILL_TRUSTED_PROXIES", "127.0.0.1").start().await;
    for buyer in [1, 1, 2, 3] {
        let request = app.gateway(0).request(Method::POST, "/page-session/from-shop");
        let request = request.header("x-seckill-page", "1").header("x-forwarded-for", "192.0.2.7");
        let arrival = json!({ "token": app.buyer(buyer).token });
        Client::send(request.header("user-agent", "é".repeat(400).as_bytes()).json(&arrival))
            .await
            .expect(204);
    }
    until("they are noted", async || kept(&app).await == 3).await;
    let own = app.buyer(1).get("/accounts/current/sign-ins").await.expect(200)["items"].take();
    assert_eq!(
        json!([own[0]["address"], own[0]["device"], own[0]["method"], own[1]]),
        json!(["192.0.2.7", "é".repeat(300), "shop", null])
    );

    app.admin
        .post("/admin/buyers/erase", &json!({ "email": "buyer-1@example.com" }))
        .await
        .expect(200);
    assert_eq!(kept(&app).await, 2);
    let age = |days: i64| sql("UPDATE sign_ins SET at_ms = at_ms - ?").bind(days * 86_400_000);
    app.execute(age(89)).await;
    let holder = seckill_domain::Buyer::key_of("shop", "buyer-2");
    app.execute(age(2).push(" WHERE holder = ?").bind(&holder[..])).await;
    app.restart_all().await;
    until("the older one is deleted", async || kept(&app).await == 1).await;
}

#[tokio::test]
async fn leaving_takes_no_strangers_invitation_and_waits_for_the_event() {
    let app = Setup::standalone().start().await;
    let event = json!({ "codes": "generated", "event": { "starts_at": "2090-01-01T20:00:00Z", "venue": "Hall" } });
    let sale = app.sale(event).await;
    let invited = format!("/admin/sales/{}/lists/invited", sale.id);
    Client::send(app.admin.request(Method::POST, &invited).body("ann@example.com"))
        .await
        .expect(200);
    let (_, stranger) = register_and_sign_in(&app, "ann@example.com").await;
    stranger.call(Method::DELETE, "/accounts/current", None).await.expect(204);
    assert_eq!(app.admin.get(&invited).await.expect(200)["size"], 1);

    let (_, guest) = register_and_sign_in(&app, "bo@example.com").await;
    app.pay("p", &guest.win(&sale).await).await;
    guest.call(Method::DELETE, "/accounts/current", None).await.expect_problem(409, "open_orders");
}
