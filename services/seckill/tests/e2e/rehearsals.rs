//! A rehearsal leaves no trace.

use reqwest::Method;
use seckill_platform::database::sql;
use serde_json::{Value, json};

use crate::harness::{App, PAYMENT_SECRET, Receiver, Sale, Setup, each, time_in, until};

in_every_mode!(it_reaches_nobody_real_stays_out_of_lists_and_is_removed);

fn request(rehearsal: Value) -> Value {
    json!({
        "item": { "name": "Test" }, "currency": "USD", "price": 1, "stock": 5, "codes": "generated",
        "starts_at": time_in(-60), "ends_at": time_in(900), "rehearsal": rehearsal,
    })
}

async fn rows(app: &App) -> Vec<i64> {
    let mut counts = Vec::new();
    for table in [
        "items",
        "sales",
        "variants",
        "stocks",
        "orders",
        "order_history",
        "payments",
        "codes",
        "sale_log",
        "delivery_batches",
        "delivery_cursors",
    ] {
        counts.push(app.count(sql("SELECT COUNT(*) AS n FROM ").push(table)).await);
    }
    counts
}

async fn it_reaches_nobody_real_stays_out_of_lists_and_is_removed(setup: Setup) {
    let shop = Receiver::start().await;
    let app = setup.webhooks_to(&shop.url).start().await;
    let real = app.sale(json!({})).await;
    app.pay("real", &app.buyer(0).win(&real).await).await;
    app.all_delivered().await;
    let before = rows(&app).await;

    let line = format!(
        "loadtest life --buyers 1100 --connections 64 --mail --payment-secret {PAYMENT_SECRET}"
    );
    let report = app.cli_json(&line.split(' ').collect::<Vec<_>>()).await;
    let counts =
        ["lives", "webhooks", "mailed"].map(|name| report[name]["count"].as_u64().unwrap());
    assert_eq!((counts, &report["scenario"]), ([1100, 2200, 2200], &json!("life")));
    app.cli_json(&["loadtest", "journey", "--buyers", "1"]).await;
    let by_hand =
        Sale::from_json(app.admin.post("/admin/sales", &request(json!({}))).await.expect(201));
    app.pay("by-hand", &app.buyer(1).win(&by_hand).await).await;
    app.all_delivered().await;

    assert_eq!((shop.taken().len(), app.mailbox.all().await.len()), (2, 2));
    for (path, expected) in [
        ("/sales", 1),
        ("/admin/sales", 1),
        ("/admin/items", 1),
        ("/admin/orders", 1),
        ("/admin/orders?q=buyer-1@example.com", 0),
        ("/admin/deliveries", 4),
        ("/admin/sales?rehearsals=true", 3),
    ] {
        assert_eq!(
            each(&app.admin.get(path).await.expect(200)["items"], "id").len(),
            expected,
            "{path}"
        );
    }
    assert_eq!(app.orders(&by_hand).await.len(), 1);
    // The journey's order was marked as paid by hand.
    assert_eq!(app.count(sql("SELECT COUNT(order_id) AS n FROM operator_log")).await, 0);

    app.admin
        .call(Method::DELETE, &real.admin_path, None)
        .await
        .expect_problem(409, "not_a_rehearsal");
    let (code, output) = app.cli(&["loadtest", "clean"]).await;
    assert!(code == 0 && output.contains("removed: 3"), "{output}");
    until("every row is gone", async || rows(&app).await == before).await;
    until("the gateway has forgotten it", async || {
        app.admin.get(&by_hand.admin_path).await.status == 404
    })
    .await;
    assert_eq!(app.books(&real).await, [9, 0, 1]);
}

#[tokio::test]
async fn it_reaches_the_shop_if_asked_and_leaves_nothing_in_redis() {
    let shop = Receiver::start().await;
    let app = Setup::servers().two_of_each().webhooks_to(&shop.url).start().await;
    let create = async |request| app.admin.post("/admin/sales", &request).await;
    let bad = create(request(json!({ "webhook_receiver": "shop.example/admin?:80" }))).await;
    assert!(bad.expect_problem(422, "invalid_request").starts_with("rehearsal.webhook_receiver:"));
    let with_real_item = create(app.sale_request(json!({ "rehearsal": {} })).await).await;
    assert!(with_real_item.expect_problem(422, "invalid_request").starts_with("item:"));

    let sale = Sale::from_json(create(request(json!({ "real_webhooks": true }))).await.expect(201));
    app.buyer(1).win(&sale).await;
    app.all_delivered().await;
    assert_eq!(shop.taken().len(), 1);
    assert_eq!(app.admin.call(Method::DELETE, &sale.admin_path, None).await.status, 202);
    until("the sale is gone", async || app.gateway(1).get(&sale.path).await.status == 404).await;
    let keys = async || app.servers().redis.run::<Vec<String>>(&["KEYS", &sale.key("*")]).await;
    until("its keys are gone", async || keys().await.is_empty()).await;
}

#[tokio::test]
async fn options_that_cannot_work_are_refused_before_anything_is_made() {
    let app = Setup::standalone().start().await;
    for (line, names) in [
        ("loadtest life --buyers 1 --unmarked", "--webhook-addr"),
        ("loadtest life --buyers 1 --mail-delay-ms 50", "--mail\n"),
        ("loadtest life --buyers 1 --webhook-delay-ms 60000", "0..10000"),
        ("deliveries resend --sale 1", "--state"),
        ("deliveries resend --state sent", "--sale"),
    ] {
        let (code, output) = app.cli(&line.split(' ').collect::<Vec<_>>()).await;
        assert!(code != 0 && output.contains(names), "{line}: {output}");
    }
    assert_eq!(app.count(sql("SELECT COUNT(*) AS n FROM sales")).await, 0);
}
