use serde_json::json;

use crate::harness::{Setup, time_in};

in_every_mode!(a_presale_admits_the_invited_and_those_with_a_code_and_then_everybody);

async fn a_presale_admits_the_invited_and_those_with_a_code_and_then_everybody(setup: Setup) {
    let app = setup.start().await;
    let sale = app.sale_in(3600, json!({ "presale": { "starts_at": time_in(1800) } })).await;
    app.upload(&sale, "invited", "buyer-1@example.com").await.expect(200);
    app.upload(&sale, "access", "Access code\nFans-2040\nclub@example.com").await.expect(200);
    let ask = async |buyer, code: Option<&str>| {
        app.buyer(buyer).ask_for_pass(&sale, json!({ "access_code": code })).await
    };
    ask(1, Some("Fans-2040")).await.expect_problem(409, "not_started");

    app.edit(&sale, json!({ "presale": { "starts_at": time_in(-1) } })).await.expect(200);
    let shown = app.gateway(0).get(&sale.path).await;
    assert!(shown.json["state"] == "upcoming" && !shown.text.to_lowercase().contains("fans"));
    app.buyer(1).win(&sale).await;
    ask(2, None).await.expect_problem(409, "not_started");
    let unconfirmed = app
        .buyer_with(json!({ "sub": "x", "email": "buyer-1@example.com", "email_verified": false }));
    unconfirmed.ask_for_pass(&sale, json!({})).await.expect_problem(403, "unverified_email");
    ask(2, Some("Access code")).await.expect_problem(403, "wrong_access_code");
    ask(2, Some("Fans-2041")).await.expect_problem(403, "wrong_access_code");
    ask(2, Some("Club@example.com")).await.expect(201);
    let pass = ask(2, Some(" fans-2040 ")).await.expect(201)["pass"].take();
    app.buyer(3).order(&sale, json!({ "pass": pass })).await.expect_problem(403, "invalid_pass");
    app.buyer(2).order(&sale, json!({ "pass": pass })).await.expect(202);

    for _ in 0..10 {
        ask(4, Some("guess")).await.expect_problem(403, "wrong_access_code");
    }
    ask(4, Some("Fans-2040")).await.expect_problem(429, "rate_limited");

    let late = json!({ "presale": { "starts_at": time_in(4000) } });
    assert!(
        app.edit(&sale, late).await.expect_problem(422, "invalid_request").starts_with("presale")
    );
    let start = json!({ "presale": { "starts_at": time_in(-60) }, "starts_at": time_in(2) });
    app.edit(&sale, start).await.expect(200);
    crate::harness::until("the general sale has begun", async || ask(5, None).await.status == 201)
        .await;
    app.buyer(5).win(&sale).await;
    assert_eq!(app.books(&sale).await, [7, 3, 0]);
}
