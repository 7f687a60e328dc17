//! Exactly the stock, once to each buyer.

use std::collections::BTreeSet;

use futures_util::future::join_all;
use redis::AsyncCommands;
use serde_json::{Value, json};

use crate::harness::{App, Reply, Sale, Setup, count_outcomes, until};

in_every_mode!(
    two_hundred_buyers_get_a_hundred_units,
    two_thousand_buyers_get_ten_units,
    five_hundred_buyers_get_one_unit,
    a_buyer_who_sends_two_hundred_purchases_takes_one_unit,
    a_winner_gets_the_same_order_after_sell_out_on_either_gateway,
    buyers_who_try_eight_sizes_at_once_get_one_and_no_size_is_oversold,
    selling_out_one_sale_leaves_another_untouched,
);

fn texts(values: impl IntoIterator<Item = Value>, field: &str) -> BTreeSet<String> {
    values.into_iter().map(|value| value[field].as_str().unwrap().to_owned()).collect()
}

fn won(replies: &[Reply]) -> Vec<Value> {
    replies.iter().filter(|reply| reply.status < 300).map(|reply| reply.json.clone()).collect()
}

async fn sells_exactly(setup: Setup, buyers: usize, stock: usize) {
    let app = setup.two_of_each().start().await;
    let sale = app.sale(json!({ "stock": stock })).await;
    let replies = app.crowd(&sale, 0..buyers).await;
    assert_eq!(won(&replies).len(), stock);
    assert_eq!(count_outcomes(&replies)["sold_out"], buyers - stock);

    let mut addresses = Vec::new();
    for (number, reply) in replies.iter().enumerate().filter(|(_, reply)| reply.status < 300) {
        assert_eq!(app.buyer(number).settled(&sale, &reply.json).await["status"], "unpaid");
        addresses.push(format!("buyer-{number}@example.com"));
    }
    assert_eq!(app.books(&sale).await, [0, stock as i64, 0]);
    let orders = app.orders(&sale).await;
    assert_eq!(texts(orders.clone(), "id"), texts(won(&replies), "id"));
    assert_eq!(texts(orders, "buyer").len(), stock);

    app.all_delivered().await;
    addresses.sort();
    assert_eq!(app.mailbox.recipients().await, addresses);
}

async fn two_hundred_buyers_get_a_hundred_units(setup: Setup) {
    sells_exactly(setup, 200, 100).await;
}

async fn two_thousand_buyers_get_ten_units(setup: Setup) {
    sells_exactly(setup, 2_000, 10).await;
}

async fn five_hundred_buyers_get_one_unit(setup: Setup) {
    sells_exactly(setup, 500, 1).await;
}

#[tokio::test]
async fn the_counter_in_redis_ends_at_zero_and_is_never_below() {
    let app = Setup::servers().two_of_each().start().await;
    let redis = &app.servers().redis;
    for (buyers, stock) in [(200, 100), (2_000, 10), (500, 1)] {
        let sale = app.sale(json!({ "stock": stock, "send_mail": false })).await;
        assert_eq!(app.books(&sale).await, [stock, 0, 0]);
        // From here on Redis refuses whatever else could change the counter, in scripts too.
        let rules = "ACL SETUSER default -@write +decrby +@hash (+set ~*:turn)";
        redis.run::<()>(&rules.split(' ').collect::<Vec<_>>()).await;
        app.crowd(&sale, 0..buyers).await;
        assert_eq!(app.books(&sale).await, [0, stock, 0]);

        // It ends at 0 and nothing but DECRBY touched it, so it was never lower.
        assert_eq!(redis.connect().await.get::<_, i64>(sale.counter_key()).await, Ok(0));
        let refused: Vec<redis::Value> = redis.run(&["ACL", "LOG"]).await;
        assert_eq!(refused, []);
        redis.run::<()>(&["ACL", "SETUSER", "default", "+@all", "clearselectors"]).await;
    }
}

async fn a_buyer_who_sends_two_hundred_purchases_takes_one_unit(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let sale = app.sale(json!({ "stock": 100, "send_mail": false })).await;
    let (greedy, pass) = (app.buyer(0), app.buyer(0).pass(&sale).await);
    let purchase = async |n| greedy.at(app.gateway(n)).order(&sale, json!({ "pass": pass })).await;
    let replies = join_all((0..200).map(purchase)).await;
    assert_eq!(won(&replies).len(), 200);
    assert_eq!(texts(won(&replies), "id").len(), 1);
    assert!(replies.iter().filter(|reply| reply.status == 202).count() <= 1);
    assert_eq!(app.books(&sale).await, [99, 1, 0]);

    assert_eq!(won(&app.crowd(&sale, 1..151).await).len(), 99);
    assert_eq!(app.books(&sale).await, [0, 100, 0]);
    assert_eq!(app.orders(&sale).await.len(), 100);
}

async fn a_winner_gets_the_same_order_after_sell_out_on_either_gateway(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let sale = app.sale(json!({ "stock": 1 })).await;
    let order = app.buyer(0).win(&sale).await;
    for gateway in &app.gateways {
        assert_eq!(app.buyer(0).at(gateway).buy(&sale).await.expect(200), order);
        app.buyer(1).at(gateway).buy(&sale).await.expect_problem(409, "sold_out");
        until("it shows as sold out", async || {
            gateway.get(&sale.path).await.json["state"] == "sold_out"
        })
        .await;
    }
}

async fn try_every_size(app: &App, sale: &Sale, buyer: usize) -> Vec<Reply> {
    let pass = app.buyer(buyer).pass(sale).await;
    let try_size = async |size| {
        let body = json!({ "pass": pass, "variant_id": sale.variant(size) });
        app.buyer(buyer).at(app.gateway(size)).order(sale, body).await
    };
    join_all((0..8).map(try_size)).await
}

async fn buyers_who_try_eight_sizes_at_once_get_one_and_no_size_is_oversold(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let sizes: Vec<_> = (0..8)
        .map(|n| json!({ "name": format!("EU {n}"), "price": 100 + n, "stock": 3 }))
        .collect();
    let sale = app.sale(json!({ "variants": sizes, "send_mail": false })).await;

    let replies = try_every_size(&app, &sale, 0).await;
    assert_eq!(count_outcomes(&replies)["already_ordered"], 7);
    let order = &won(&replies)[0];
    for refusal in replies.iter().filter(|reply| reply.status == 409) {
        assert_eq!(refusal.json["order"]["id"], order["id"]);
    }

    for replies in join_all((1..40).map(|buyer| try_every_size(&app, &sale, buyer))).await {
        assert!(won(&replies).len() <= 1);
    }
    assert_eq!(app.books(&sale).await, [0, 24, 0]);
    let orders = app.orders(&sale).await;
    assert_eq!(texts(orders.clone(), "buyer").len(), 24);
    for size in 0..8 {
        let of_size = orders.iter().filter(|order| order["variant_id"] == sale.variant(size));
        let amounts: Vec<_> = of_size.map(|order| order["amount"].as_u64().unwrap()).collect();
        assert_eq!(amounts, [100 + size as u64; 3]);
    }
}

async fn selling_out_one_sale_leaves_another_untouched(setup: Setup) {
    let app = setup.start().await;
    let first = app.sale(json!({ "stock": 5 })).await;
    let second = app.sale(json!({ "stock": 7, "item_id": first.json["item"]["id"] })).await;
    app.crowd(&first, 0..50).await;
    assert_eq!(app.books(&first).await, [0, 5, 0]);
    assert_eq!(app.books(&second).await, [7, 0, 0]);
    assert_eq!(app.gateway(0).get(&second.path).await.expect(200)["state"], "open");

    assert_eq!(won(&app.crowd(&second, 0..50).await).len(), 7);
    assert_eq!(app.books(&first).await, [0, 5, 0]);
}
