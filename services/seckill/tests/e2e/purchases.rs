//! One buyer's purchase, and each way in which it is refused.

use reqwest::Method;
use serde_json::json;

use crate::harness::{Client, Setup, time_in, until};

in_every_mode!(
    a_purchase_is_queued_and_then_unpaid_with_a_deadline,
    a_free_order_is_paid_at_once,
    a_quantity_takes_that_many_units_or_none,
    buying_early_or_late_changes_nothing,
    nobody_reads_another_buyers_order,
    a_buyer_lists_their_orders_newest_first_page_by_page,
);

async fn a_purchase_is_queued_and_then_unpaid_with_a_deadline(setup: Setup) {
    let app = setup.start().await;
    let sale = app.sale(json!({ "sku": "SN-1", "pay_within_secs": 600 })).await;
    let buyer = app.buyer(0);
    let reply = buyer.order(&sale, json!({ "pass": buyer.pass(&sale).await, "amount": 1 })).await;
    assert_eq!(reply.header("location"), format!("/api/v1{}", sale.order_path(&reply.json)));
    assert_eq!(reply.header("cache-control"), "no-store");
    let queued = reply.expect(202);
    let mut expected = json!({
        "id": queued["id"], "sale_id": sale.id, "variant_id": sale.variant(0), "sku": "SN-1",
        "status": "queued", "version": 0, "quantity": 1, "amount": 1999, "currency": "USD",
        "created_at": queued["created_at"], "pay_by": null, "paid_at": null, "reason": null,
        "refund_due": 0, "metadata": {}, "source": "purchase", "share": null, "codes": [],
        "goods_amount": 1999, "shipping_amount": 0, "tax_amount": 0, "refunded_amount": 0,
        "address": null, "answers": {}, "item_name": "Sneaker", "variant_name": "",
    });
    assert_eq!(queued, expected);

    let order = buyer.settled(&sale, &queued).await;
    (expected["status"], expected["version"]) = (json!("unpaid"), json!(1));
    expected["pay_by"] = order["pay_by"].clone();
    assert_eq!(order, expected);
    let time =
        |field: &str| chrono::DateTime::parse_from_rfc3339(order[field].as_str().unwrap()).unwrap();
    assert!((600..700).contains(&(time("pay_by") - time("created_at")).num_seconds()));

    until("the sale shows the hold", async || {
        let shown = buyer.get(&sale.path).await.expect(200);
        (&shown["remaining"], &shown["held"]) == (&json!(9), &json!(1))
    })
    .await;
    let detail = buyer
        .get(&format!("{}?wait=31", sale.order_path(&order)))
        .await
        .expect_problem(422, "invalid_request");
    assert_eq!(detail, "wait: must be at most 30 seconds");
}

async fn a_free_order_is_paid_at_once(setup: Setup) {
    let app = setup.start().await;
    let sale = app.sale(json!({ "price": 0 })).await;
    let order = app.buyer(0).win(&sale).await;
    assert_eq!((&order["status"], &order["pay_by"]), (&json!("paid"), &json!(null)));
    assert!(order["paid_at"].is_string());
    assert_eq!(app.books(&sale).await, [9, 0, 1]);
}

async fn a_quantity_takes_that_many_units_or_none(setup: Setup) {
    let app = setup.start().await;
    let sale = app.sale(json!({ "stock": 5, "max_quantity": 3 })).await;
    let buy = async |number, quantity| {
        let buyer = app.buyer(number);
        buyer.order(&sale, json!({ "pass": buyer.pass(&sale).await, "quantity": quantity })).await
    };
    assert_eq!(buy(0, 3).await.expect(202)["amount"], 5997);
    buy(0, 2).await.expect_problem(409, "already_ordered");
    buy(1, 3).await.expect_problem(409, "insufficient_stock");
    buy(1, 2).await.expect(202);
    buy(2, 1).await.expect_problem(409, "sold_out");
    assert_eq!(app.books(&sale).await, [0, 5, 0]);
}

async fn buying_early_or_late_changes_nothing(setup: Setup) {
    let app = setup.start().await;
    let (winner, latecomer) = (app.buyer(0), app.buyer(1));
    let early = app.sale(json!({ "starts_at": time_in(600) })).await;
    winner
        .post(&format!("{}/passes", early.path), &json!({}))
        .await
        .expect_problem(409, "not_started");
    winner.order(&early, json!({ "pass": "guess" })).await.expect_problem(409, "not_started");
    assert_eq!(app.books(&early).await, [10, 0, 0]);

    let sale = app.sale(json!({})).await;
    let (order, winners_pass) = (winner.win(&sale).await, winner.pass(&sale).await);
    let late_pass = latecomer.pass(&sale).await;
    app.admin.post(&format!("{}/end", sale.admin_path), &json!({})).await.expect(200);

    latecomer.post(&format!("{}/passes", sale.path), &json!({})).await.expect_problem(409, "ended");
    latecomer.order(&sale, json!({ "pass": late_pass })).await.expect_problem(409, "ended");
    assert_eq!(winner.order(&sale, json!({ "pass": winners_pass })).await.expect(200), order);
    assert_eq!(app.books(&sale).await, [9, 1, 0]);
}

#[tokio::test]
async fn a_pass_works_for_its_own_buyer_and_sale_only() {
    let app = Setup::standalone().start().await;
    let (sale, other_sale, buyer) =
        (app.sale(json!({})).await, app.sale(json!({})).await, app.buyer(0));
    for body in [
        json!({ "pass": app.buyer(1).pass(&sale).await }),
        json!({ "pass": buyer.pass(&other_sale).await }),
        json!({ "pass": "" }),
        json!({}),
    ] {
        buyer.order(&sale, body).await.expect_problem(403, "invalid_pass");
    }
    let body = json!({ "pass": buyer.pass(&sale).await });
    app.gateway(0).order(&sale, body).await.expect_problem(401, "unauthenticated");
    assert_eq!(app.books(&sale).await, [10, 0, 0]);
}

#[tokio::test]
async fn a_bad_quantity_variant_or_body_changes_nothing() {
    let app = Setup::standalone().start().await;
    let variants =
        json!([{ "name": "S", "price": 1, "stock": 5 }, { "name": "M", "price": 1, "stock": 5 }]);
    let sale = app.sale(json!({ "variants": variants, "max_quantity": 2 })).await;
    let (other_sale, buyer) = (app.sale(json!({})).await, app.buyer(0));
    let pass = buyer.pass(&sale).await;

    for quantity in [json!(1_u64 << 63), json!(3), json!(1.5), json!("1")] {
        let body = json!({ "pass": pass, "variant_id": sale.variant(0), "quantity": quantity });
        let detail = buyer.order(&sale, body).await.expect_problem(422, "invalid_request");
        assert!(detail.starts_with("quantity: "), "{detail}");
    }
    for variant in [json!(other_sale.variant(0)), json!("M"), json!(7)] {
        let reply = buyer.order(&sale, json!({ "pass": pass, "variant_id": variant })).await;
        assert!(reply.expect_problem(422, "invalid_request").starts_with("variant_id: "));
    }
    let send = |body: String| {
        Client::send(buyer.request(Method::POST, &format!("{}/orders", sale.path)).body(body))
    };
    send("{\"pass\":".into()).await.expect_problem(400, "invalid_request");
    send(json!([pass, sale.variant(0), 1]).to_string())
        .await
        .expect_problem(400, "invalid_request");
    send(" ".repeat(256 * 1024 + 1)).await.expect_problem(413, "too_large");
    assert_eq!(app.books(&sale).await, [10, 0, 0]);
}

async fn nobody_reads_another_buyers_order(setup: Setup) {
    let app = setup.start().await;
    let (sale, other_sale) = (app.sale(json!({})).await, app.sale(json!({})).await);
    let order = app.buyer(0).win(&sale).await;
    let path = sale.order_path(&order);

    let unknown = app.buyer(1).get(&format!("{}/orders/12345", sale.path)).await;
    for stranger in
        ["buyer-1", "BUYER-0", "buyer-0 "].map(|sub| app.buyer_with(json!({ "sub": sub })))
    {
        let reply = stranger.get(&format!("{path}?wait=5")).await;
        assert_eq!((reply.status, &reply.text), (404, &unknown.text));
        assert_eq!(stranger.get("/orders").await.expect(200)["items"], json!([]));
    }
    app.gateway(0).get(&path).await.expect_problem(401, "unauthenticated");
    app.buyer(0).get(&other_sale.order_path(&order)).await.expect_problem(404, "not_found");
}

async fn a_buyer_lists_their_orders_newest_first_page_by_page(setup: Setup) {
    let app = setup.start().await;
    let (buyer, mut orders) = (app.buyer(0), Vec::new());
    for _ in 0..3 {
        orders.push(buyer.win(&app.sale(json!({})).await).await);
    }
    let first = buyer.get("/orders?limit=2").await.expect(200);
    assert_eq!(first["items"], json!([orders[2], orders[1]]));
    let second =
        buyer.get(&format!("/orders?limit=2&after={}", first["next"].as_str().unwrap())).await;
    assert_eq!(second.expect(200), json!({ "items": [orders[0]], "next": null }));
    buyer.get("/orders?limit=1001").await.expect_problem(422, "invalid_request");
    buyer.get("/orders?after=x").await.expect_problem(400, "invalid_request");
}
