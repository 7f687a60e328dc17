use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::harness::{App, Client, Sale, Setup, eventually, time_in, until};

in_every_mode!(
    the_early_are_shuffled_the_late_queue_behind_and_passes_follow_the_stock,
    the_room_leads_to_the_waiting_list_when_nothing_is_left,
);

async fn wait_for_pass(buyer: &Client, sale: &Sale) -> Value {
    eventually("the buyer has a pass", async || {
        Some(buyer.ask_for_pass(sale, json!({})).await).filter(|reply| reply.status == 201)
    })
    .await
    .json
}

async fn position(app: &App, sale: &Sale, buyer: usize, gateway: usize) -> Value {
    app.buyer(buyer).at(app.gateway(gateway)).ask_for_pass(sale, json!({})).await.json["position"]
        .take()
}

async fn the_early_are_shuffled_the_late_queue_behind_and_passes_follow_the_stock(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let room = json!({ "turn_secs": 600 });
    let sale =
        app.sale(json!({ "stock": 1, "waiting_room": room, "starts_at": time_in(900) })).await;
    for buyer in 0..20 {
        let reply = app.buyer(buyer).ask_for_pass(&sale, json!({})).await;
        assert_eq!(reply.header("retry-after"), "30");
        let told = json!({ "position": buyer + 1, "retry_after_secs": 30, "started": false, "sold_out": false });
        assert_eq!(reply.expect(202), told);
    }
    app.buyer(0).order(&sale, json!({})).await.expect_problem(409, "not_started");
    app.edit(&sale, json!({ "starts_at": time_in(-1) })).await.expect(200);
    app.spread(&sale).await;

    // Whoever has no position has the one pass. Their purchase window keeps everybody else waiting.
    let mut line = Vec::new();
    for buyer in 0..22 {
        let told = position(&app, &sale, buyer, 0).await;
        assert_eq!(position(&app, &sale, buyer, 1).await, told);
        line.push((told.as_u64().unwrap_or(0), buyer));
    }
    line.sort();
    let (positions, buyers): (Vec<_>, Vec<_>) = line.into_iter().unzip();
    assert_eq!(positions, Vec::from_iter(0..22));
    assert!(!buyers.is_sorted() && buyers.ends_with(&[20, 21]), "{buyers:?}");
    let counts = app.admin.get(&format!("{}/waiting-room", sale.admin_path)).await.expect(200);
    assert_eq!(counts, json!({ "arrived": 22, "in_line": 21 }));

    let first = app.buyer(buyers[0]);
    let order = first.win(&sale).await;
    for buyer in [buyers[1], 21, 99] {
        until("the buyer is told", async || {
            let reply = app.buyer(buyer).ask_for_pass(&sale, json!({})).await;
            assert_ne!(reply.status, 201);
            reply.json["code"] == "sold_out"
        })
        .await;
    }
    assert_eq!(first.buy(&sale).await.expect(200)["id"], order["id"]);
    assert_eq!(app.books(&sale).await, [0, 1, 0]);
}

async fn the_room_leads_to_the_waiting_list_when_nothing_is_left(setup: Setup) {
    let app = setup.start().await;
    let room = json!({ "turn_secs": 600 });
    let sale = app.sale(json!({ "stock": 1, "waiting_room": room, "waiting_list": true })).await;
    let (first, second) = (app.buyer(0), app.buyer(1));
    let pass = wait_for_pass(&first, &sale).await;
    assert_eq!(position(&app, &sale, 1, 0).await, 1);
    first.order(&sale, pass).await.expect(202);
    let pass = wait_for_pass(&second, &sale).await;
    second.order(&sale, pass).await.expect_problem(409, "sold_out");
    assert_eq!(second.enter(&sale).await.expect(201)["position"], 1);
}

#[tokio::test]
async fn a_buyer_is_told_when_their_size_is_gone_and_a_purchase_ends_its_window() {
    let app = Setup::standalone().start().await;
    let sizes = ["S", "M"].map(|name| json!({ "name": name, "price": 1, "stock": 1 }));
    let sale = app.sale(json!({ "variants": sizes, "waiting_room": { "turn_secs": 600 } })).await;
    let small = json!({ "variant_id": sale.variant(0) });
    let mut passes =
        [wait_for_pass(&app.buyer(0), &sale).await, wait_for_pass(&app.buyer(1), &sale).await];
    app.buyer(2).ask_for_pass(&sale, small.clone()).await.expect(202);
    app.buyer(3).ask_for_pass(&sale, json!({})).await.expect(202);

    passes.iter_mut().for_each(|pass| pass["variant_id"] = json!(sale.variant(0)));
    app.buyer(0).order(&sale, passes[0].clone()).await.expect(202);
    until("the size is gone", async || {
        app.buyer(2).ask_for_pass(&sale, small.clone()).await.status == 409
    })
    .await;
    app.buyer(3).ask_for_pass(&sale, json!({})).await.expect(202);
    app.buyer(1).order(&sale, passes[1].clone()).await.expect_problem(409, "sold_out");
    wait_for_pass(&app.buyer(3), &sale).await;
}

#[tokio::test]
async fn a_buyer_finds_their_order_after_redis_has_lost_the_room() {
    let app = Setup::servers().start().await;
    let sale = app.sale(json!({ "stock": 1, "waiting_room": {} })).await;
    let order = app.buyer(0).win(&sale).await;
    let keys: BTreeSet<String> = app.servers().redis.run(&["KEYS", &sale.key("room:*")]).await;
    for key in &keys {
        assert!(app.servers().redis.run::<i64>(&["TTL", key]).await > 0, "{key}");
    }
    app.servers().redis.run::<()>(&["FLUSHALL"]).await;
    assert_eq!(app.books(&sale).await, [0, 1, 0]);
    assert!(keys.len() >= 2);
    assert_eq!(app.buyer(0).buy(&sale).await.expect(200)["id"], order["id"]);
    app.buyer(1).ask_for_pass(&sale, json!({})).await.expect_problem(409, "sold_out");
}

#[tokio::test]
async fn a_guest_who_has_lost_the_right_while_waiting_gets_no_pass_and_holds_no_window() {
    let app = Setup::standalone().start().await;
    let sale = app.sale(json!({ "stock": 1, "waiting_room": { "turn_secs": 600 } })).await;
    wait_for_pass(&app.buyer(0), &sale).await;
    app.buyer(1).ask_for_pass(&sale, json!({})).await.expect(202);
    app.upload(&sale, "invited", "buyer-1").await.expect(200);
    app.edit(&sale, json!({ "eligibility": { "invited": true } })).await.expect(200);
    app.buyer(0).ask_for_pass(&sale, json!({})).await.expect_problem(403, "not_invited");
    wait_for_pass(&app.buyer(1), &sale).await;
}
