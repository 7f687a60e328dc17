use reqwest::Method;
use serde_json::json;

use super::sizes;
use crate::harness::{Sale, Setup, each, until};

in_every_mode!(
    a_drop_has_several_products_and_one_order_for_each_buyer,
    an_order_keeps_the_names_that_it_was_bought_under,
    a_variant_is_added_and_taken_off_sale_while_the_sale_runs,
    those_who_wait_pay_the_lower_price_and_may_want_more_than_is_left,
);

async fn a_drop_has_several_products_and_one_order_for_each_buyer(setup: Setup) {
    let app = setup.start().await;
    let boot = json!({ "name": "Boot", "photos": ["https://example.com/side.jpg"] });
    let boot = app.admin.post("/admin/items", &boot).await.expect(201);
    let variant = |item| json!({ "name": "42", "price": 1999, "stock": 1, "item_id": item });
    let sale =
        app.sale(json!({ "variants": [variant(json!(null)), variant(boot["id"].clone())] })).await;
    let shown = app.gateway(0).get(&sale.path).await.expect(200);
    assert_eq!(shown["items"], json!([boot]));
    assert_eq!(
        json!(each(&shown["variants"], "item_id")),
        json!([shown["item"]["id"], boot["id"]])
    );

    let order = app.buyer(1).win_size(&sale, 1).await;
    assert_eq!(json!([order["item_name"], order["variant_name"]]), json!(["Boot", "42"]));
    let other = json!({ "variant_id": sale.variant(0) });
    app.buyer(1).buy_with(&sale, other).await.expect_problem(409, "already_ordered");
    assert!(app.mailbox.titled("").await["Subject"].as_str().unwrap().contains("Boot"));

    let unknown = app.sale_request(json!({ "variants": [variant(json!("7"))] })).await;
    let detail =
        app.admin.post("/admin/sales", &unknown).await.expect_problem(422, "invalid_request");
    assert!(detail.contains("item_id"), "{detail}");
}

async fn an_order_keeps_the_names_that_it_was_bought_under(setup: Setup) {
    let app = setup.start().await;
    let sale = app.sale(json!({ "variants": sizes([2, 2]) })).await;
    let early = app.buyer(1).win_size(&sale, 0).await;
    app.edit(&sale, json!({ "variants": [{ "id": sale.variant(0), "name": "47" }] }))
        .await
        .expect(200);
    let item = format!("/admin/items/{}", sale.json["item"]["id"].as_str().unwrap());
    app.admin.call(Method::PATCH, &item, Some(&json!({ "name": "Boot" }))).await.expect(200);
    app.buyer(2).win_size(&sale, 0).await;

    let orders = json!(app.orders(&sale).await);
    assert_eq!(
        [each(&orders, "item_name"), each(&orders, "variant_name")],
        [["Sneaker", "Boot"], ["42", "47"]]
    );
    assert_eq!(app.pay("p", &early).await["variant_name"], "42");
    assert_eq!(app.column(&sale, "orders.csv", "variant").await, ["42", "47"]);
}

async fn a_variant_is_added_and_taken_off_sale_while_the_sale_runs(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let sale = app.sale(json!({ "stock": 1, "waiting_list": true })).await;
    app.buyer(1).win(&sale).await;
    let new = json!({ "name": "47", "price": 2500, "stock": 2 });
    app.manage(&sale, "variants", new.clone()).await.expect(200);
    let sale = Sale::from_json(app.manage(&sale, "variants", new).await.expect(200));
    assert_eq!(
        each(&sale.json["variants"], "name"),
        ["Sneaker", "47"],
        "sent twice, it is added once"
    );
    let twin = json!({ "name": "47", "price": 1, "stock": 1 });
    let detail = app.manage(&sale, "variants", twin).await.expect_problem(422, "invalid_request");
    assert_eq!(detail, "name: another variant has this name");

    let everywhere = async |left: i64| {
        for gateway in &app.gateways {
            until("the gateway knows", async || {
                gateway.get(&sale.path).await.json["variants"][1]["remaining"] == left
            })
            .await;
        }
    };
    everywhere(2).await;
    let held = [app.buyer(2).win_size(&sale, 1).await, app.buyer(3).win_size(&sale, 1).await];
    assert_eq!(held[0]["amount"], 2500);
    everywhere(0).await;
    let wish = json!({ "variant_id": sale.variant(1) });
    app.buyer(4).enter_with(&sale, wish.clone()).await.expect(201);

    let switch = async |on_sale| {
        app.edit(&sale, json!({ "variants": [{ "id": sale.variant(1), "on_sale": on_sale }] }))
            .await
            .expect(200)
    };
    switch(false).await;
    app.buyer(2).cancel(&sale, &held[0]).await.expect(200);
    app.buyer(6).buy_with(&sale, wish).await.expect_problem(409, "sold_out");
    assert_eq!(
        (app.books(&sale).await, &app.buyer(4).entry(&sale).await["status"]),
        ([1, 2, 0], &json!("waiting"))
    );
    switch(true).await;
    assert_eq!(
        (app.books(&sale).await, &app.buyer(4).entry(&sale).await["status"]),
        ([0, 3, 0], &json!("ordered"))
    );
}

async fn those_who_wait_pay_the_lower_price_and_may_want_more_than_is_left(setup: Setup) {
    let app = setup.start().await;
    for (price_now, paid) in [(1000, 1000), (5000, 1999)] {
        let sale = app.sale(json!({ "stock": 4, "max_quantity": 3, "waiting_list": true })).await;
        let order = app.buyer(1).win_with(&sale, json!({ "quantity": 3 })).await;
        app.books(&sale).await;
        app.spread(&sale).await;
        app.buyer(2).enter_with(&sale, json!({ "quantity": 3 })).await.expect(201);
        app.buyer(3).enter(&sale).await.expect_problem(409, "not_sold_out");
        app.edit(&sale, json!({ "price": price_now })).await.expect(200);
        app.buyer(1).cancel(&sale, &order).await.expect(200);
        assert_eq!(app.orders(&sale).await[1]["amount"], 3 * paid);
    }
}

#[tokio::test]
async fn a_raffle_does_not_give_away_a_variant_that_is_off_sale() {
    let app = Setup::standalone().start().await;
    let sale = app.sale(json!({ "kind": "raffle", "variants": sizes([1, 1]) })).await;
    for size in 0..2 {
        app.buyer(size)
            .enter_with(&sale, json!({ "variant_id": sale.variant(size) }))
            .await
            .expect(201);
    }
    app.edit(&sale, json!({ "variants": [{ "id": sale.variant(0), "on_sale": false }] }))
        .await
        .expect(200);
    app.draw(&sale).await;
    assert_eq!(each(&json!(app.orders(&sale).await), "variant_name"), ["43"]);
}
