//! Restarts, repeats and lost data.

use std::{cell::Cell, collections::BTreeSet};

use futures_util::{StreamExt, stream};
use prost::Message;
use seckill_platform::database::sql;
use seckill_proto::{Buyer, BuyerKind, KillBatch, KillMessage, Reservation};
use serde_json::json;

use crate::harness::{App, Sale, Setup, until, winners};

in_every_mode!(
    restarting_every_service_in_mid_sale_changes_no_figure,
    restarting_every_service_under_a_crowd_loses_no_purchase
);

/// As a gateway would publish it for `app.buyer(buyer)`.
pub fn kill_message(sale: &Sale, order_id: i64, buyer: usize) -> KillMessage {
    let buyer = Buyer {
        kind: BuyerKind::Shop.into(),
        id: format!("buyer-{buyer}"),
        email: Some(format!("buyer-{buyer}@example.com")),
        locale: None,
    };
    let reservation = Reservation {
        order_id,
        holder: seckill_domain::Buyer::try_from(buyer.clone()).unwrap().key().to_vec(),
        buyer: Some(buyer),
        variant_id: sale.variant(0).parse().unwrap(),
        quantity: 1,
        amount: 1999,
        created_at_ms: 1,
        revival: false,
        exchange_of: None,
    };
    KillMessage { sale_id: sale.id.parse().unwrap(), reservations: vec![reservation] }
}

async fn publish(app: &App, messages: &[KillMessage]) {
    let queues = &app.servers().queues;
    until("the queue is there", async || queues.inspect("kills").await.is_some()).await;
    let alone = |message: &KillMessage| KillBatch { sales: vec![message.clone()] }.encode_to_vec();
    queues.publish("kills", &messages.iter().map(alone).collect::<Vec<_>>()).await;
}

async fn statuses(app: &App, sale: &Sale, count: usize) -> Vec<String> {
    until("the orders are committed", async || app.orders(sale).await.len() >= count).await;
    let describe = |order: &serde_json::Value| {
        format!("{} {}", order["status"].as_str().unwrap(), order["reason"].as_str().unwrap_or("-"))
    };
    app.orders(sale).await.iter().map(describe).collect()
}

async fn restarting_every_service_in_mid_sale_changes_no_figure(setup: Setup) {
    let mut app = setup.two_of_each().start().await;
    let sale = app.sale(json!({ "stock": 50 })).await;
    let first = app.crowd(&sale, 0..20).await;
    assert_eq!(app.books(&sale).await, [30, 20, 0]);
    let (audit, orders) = (app.audit(&sale).await, app.orders(&sale).await);

    app.restart_all().await;
    assert_eq!(app.books(&sale).await, [30, 20, 0]);
    assert_eq!((app.audit(&sale).await, app.orders(&sale).await), (audit, orders));
    assert_eq!(app.buyer(3).buy(&sale).await.expect(200)["id"], first[3].json["id"]);

    assert_eq!(winners(&app.crowd(&sale, 20..100).await), 30);
    app.restart_all().await;
    assert_eq!(app.books(&sale).await, [0, 50, 0]);
    app.all_delivered().await;
    assert_eq!(app.mailbox.all().await.len(), 50);
}

async fn restarting_every_service_under_a_crowd_loses_no_purchase(setup: Setup) {
    let mut app = setup.two_of_each().start().await;
    let sale = app.sale(json!({ "stock": 1_000, "send_mail": false })).await;
    let buyers: Vec<_> = (0..1_200).map(|number| app.buyer(number)).collect();
    let answered = Cell::new(0);
    let purchases = stream::iter(&buyers).map(|buyer| buyer.buy(&sale)).buffer_unordered(64);
    let crowd = purchases.inspect(|_| answered.set(answered.get() + 1)).collect::<Vec<_>>();
    let restart = async {
        until("the sale is under way", async || answered.get() >= 50).await;
        app.restart_all().await;
    };
    let (replies, ()) = tokio::join!(crowd, restart);

    assert_eq!(app.books(&sale).await, [0, 1_000, 0]);
    let told = replies.iter().filter_map(|reply| reply.json["id"].as_str());
    let orders = app.orders(&sale).await;
    let stored = orders.iter().filter_map(|order| order["id"].as_str());
    assert_eq!(told.collect::<BTreeSet<_>>(), stored.collect());
}

#[tokio::test]
async fn a_silent_connection_loses_the_sales_lock() {
    let app = Setup::servers().start().await;
    let sale = app.sale(json!({})).await;
    let mut frozen = app.database().await.transaction().await.unwrap();
    frozen.fetch_all(sql("SELECT id FROM sales").for_update()).await.unwrap();
    assert_eq!(app.buyer(0).win(&sale).await["status"], "unpaid");
    assert!(frozen.commit().await.is_err());
}

#[tokio::test]
async fn a_full_redis_still_clears_what_is_committed() {
    let mut app = Setup::servers().start().await;
    let (sale, buyer) = (app.sale(json!({})).await, app.buyer(0));
    app.process("order").stop().await;
    let order = buyer.buy(&sale).await.expect(202);
    app.servers().redis.run::<()>(&["CONFIG", "SET", "maxmemory", "1"]).await;
    app.process("order").start_again();
    assert_eq!(buyer.settled(&sale, &order).await["status"], "unpaid");
}

#[tokio::test]
async fn a_kill_message_delivered_twice_makes_one_order_and_one_mail() {
    let mut app = Setup::servers().start().await;
    let sale = app.sale(json!({})).await;
    let message = kill_message(&sale, 1, 0);

    // Twice within one batch, and then once more in a later one.
    publish(&app, &[]).await;
    app.process("order").stop().await;
    publish(&app, &[message.clone(), message.clone()]).await;
    app.process("order").start_again();
    app.ready().await;
    assert_eq!(statuses(&app, &sale, 1).await, ["unpaid -"]);
    publish(&app, &[message, kill_message(&sale, 2, 1)]).await;

    assert_eq!(statuses(&app, &sale, 2).await, ["unpaid -", "unpaid -"]);
    assert_eq!(app.books(&sale).await, [8, 2, 0]);
    app.all_delivered().await;
    assert_eq!(app.mailbox.recipients().await, ["buyer-0@example.com", "buyer-1@example.com"]);
}

#[tokio::test]
async fn the_commit_rejects_what_a_wrong_gate_let_through() {
    let app = Setup::servers().start().await;
    let sale = app.sale(json!({ "stock": 2 })).await;
    publish(&app, &[kill_message(&sale, 1, 0)]).await;
    statuses(&app, &sale, 1).await;
    publish(&app, &[(2, 0), (3, 1), (4, 2)].map(|(id, buyer)| kill_message(&sale, id, buyer)))
        .await;

    let expected = ["unpaid -", "rejected already_ordered", "unpaid -", "rejected sold_out"];
    assert_eq!(statuses(&app, &sale, 4).await, expected);
    assert_eq!(app.books(&sale).await, [0, 2, 0]);
    assert_eq!(app.buyer(0).buy(&sale).await.expect(200)["id"], "1");
    let mails = app.mailbox.at_least(4).await;
    let apologies = mails
        .iter()
        .filter(|mail| mail["Subject"] == "We could not complete your order for Sneaker");
    assert_eq!(apologies.count(), 2);

    // The tables refuse both faults by themselves, too.
    for fault in
        ["UPDATE orders SET status = 'paid' WHERE id = 2", "UPDATE stocks SET available = -1"]
    {
        assert!(
            app.database().await.transaction().await.unwrap().execute(sql(fault)).await.is_err(),
            "{fault}"
        );
    }
}

#[tokio::test]
async fn unreadable_messages_are_set_aside_and_their_batch_commits() {
    let mut app = Setup::servers().start().await;
    let sale = app.sale(json!({})).await;
    let mut messages = [1, 2, 3, 4, 5].map(|n| kill_message(&sale, n, n as usize));
    messages[1].sale_id = 7;
    messages[2].reservations[0].variant_id = 7;
    messages[3].reservations[0].quantity = -1;

    publish(&app, &[]).await;
    app.process("order").stop().await;
    app.servers().queues.publish("kills", &[b"\xffgarbage".to_vec()]).await;
    publish(&app, &messages).await;
    app.process("order").start_again();
    app.ready().await;

    until("four are dead", async || app.servers().queues.inspect("dead").await == Some((4, 0)))
        .await;
    assert_eq!(statuses(&app, &sale, 2).await, ["unpaid -", "unpaid -"]);
    assert_eq!(app.books(&sale).await, [8, 2, 0]);
    assert_eq!(app.total("order", "dead_letters_total").await, 4.0);

    // RabbitMQ would drop them at their twentieth listing.
    for _ in 0..22 {
        until("all are listed", async || {
            app.admin.get("/admin/dead-letters").await.json["total"] == 4
        })
        .await;
    }
    let listed = app.cli_json(&["dead-letters", "list"]).await;
    let garbage = listed["items"]
        .as_array()
        .unwrap()
        .iter()
        .find(|each| each["body"] == "/2dhcmJhZ2U=")
        .unwrap();
    assert!(garbage["queue"].as_str().unwrap().ends_with(".kills.v1") && garbage["at"].is_string());
    assert_eq!((&garbage["reason"], &garbage["bytes"]), (&json!("rejected"), &json!(8)));
}

#[tokio::test]
async fn a_sale_that_does_not_exist_does_not_harm_the_others_in_its_message() {
    let app = Setup::servers().start().await;
    let (one, other) = (app.sale(json!({})).await, app.sale(json!({})).await);
    let sales = vec![
        kill_message(&one, 1, 0),
        KillMessage { sale_id: 7, ..kill_message(&one, 2, 1) },
        kill_message(&other, 3, 0),
    ];
    publish(&app, &[]).await;
    app.servers().queues.publish("kills", &[KillBatch { sales }.encode_to_vec()]).await;
    until("it is dead", async || app.servers().queues.inspect("dead").await == Some((1, 0))).await;
    assert_eq!([app.books(&one).await, app.books(&other).await], [[9, 1, 0]; 2]);
}

#[tokio::test]
async fn after_flushall_only_the_unsold_units_are_on_sale_again() {
    let app = Setup::servers().two_of_each().start().await;
    let sale = app.sale(json!({ "stock": 1_500, "send_mail": false })).await;
    let first = app.crowd(&sale, 0..1_400).await;
    assert_eq!(app.books(&sale).await, [100, 1_400, 0]);

    app.servers().redis.run::<()>(&["FLUSHALL"]).await;
    assert_eq!(winners(&app.crowd(&sale, 1_400..1_700).await), 100);
    assert_eq!(app.buyer(7).buy(&sale).await.expect(200)["id"], first[7].json["id"]);
    assert_eq!(app.books(&sale).await, [0, 1_500, 0]);
    assert_eq!(app.orders(&sale).await.len(), 1_500);
}

#[tokio::test]
async fn without_rabbitmq_the_sweeper_commits_and_the_log_brings_the_mail() {
    let app = Setup::servers().proxied().start().await;
    let sale = app.sale(json!({ "stock": 20 })).await;
    app.servers().proxies().rabbitmq.cut();
    assert_eq!(winners(&app.crowd(&sale, 0..40).await), 20);
    assert_eq!(app.books(&sale).await, [0, 20, 0]);
    assert_eq!(app.mailbox.at_least(20).await.len(), 20);
    assert!(app.service("gateway").metric("swept_reservations_total").await >= 20.0);
}

#[tokio::test]
async fn a_purchase_stays_queued_while_the_order_service_is_away_and_a_long_poll_sees_it_commit() {
    let mut app = Setup::servers().start().await;
    let (sale, buyer) = (app.sale(json!({})).await, app.buyer(0));
    app.process("order").stop().await;
    let order = buyer.buy(&sale).await.expect(202);
    assert_eq!(buyer.buy(&sale).await.expect(200), order);
    app.buyer(1).get(&sale.order_path(&order)).await.expect_problem(404, "not_found");

    let started = std::time::Instant::now();
    assert_eq!(buyer.get(&format!("{}?wait=1", sale.order_path(&order))).await.expect(200), order);
    assert!(started.elapsed().as_secs() >= 1);

    let path = format!("{}?wait=30", sale.order_path(&order));
    let (reply, ()) = tokio::join!(buyer.get(&path), async { app.process("order").start_again() });
    assert_eq!(reply.expect(200)["status"], "unpaid");
}

#[tokio::test]
async fn the_order_list_shows_a_purchase_that_is_still_queued() {
    let app = Setup::servers().start().await;
    let (sale, buyer) = (app.sale(json!({})).await, app.buyer(0));
    let lock = app.lock_sales().await;
    let order = buyer.buy(&sale).await.expect(202);
    assert_eq!(buyer.get("/orders").await.expect(200)["items"], json!([order]));
    drop(lock);
    let order = buyer.settled(&sale, &order).await;
    assert_eq!(buyer.get("/orders").await.expect(200)["items"], json!([order]));
}

#[tokio::test]
async fn without_redis_purchases_get_a_503_and_the_catalog_is_served() {
    let mut app = Setup::servers().start().await;
    let (sale, buyer) = (app.sale(json!({})).await, app.buyer(0));
    app.buyer(1).win(&sale).await;
    app.servers_mut().redis.process.kill();

    let purchase = json!({ "pass": buyer.pass(&sale).await });
    let reply = buyer.post_once(&format!("{}/orders", sale.path), &purchase).await;
    assert_eq!(reply.header("retry-after"), "1");
    reply.expect_problem(503, "unavailable");
    until("it shows 9", async || buyer.get_once(&sale.path).await.expect(200)["remaining"] == 9)
        .await;

    app.servers_mut().redis.process.start_again();
    buyer.win(&sale).await;
    assert_eq!(app.books(&sale).await, [8, 2, 0]);
}

#[tokio::test]
async fn a_gate_that_is_not_loaded_does_not_tell_a_winner_that_there_is_no_order() {
    let mut app = Setup::servers().start().await;
    let (sale, buyer) = (app.sale(json!({})).await, app.buyer(0));
    let (order, purchase) = (buyer.win(&sale).await, json!({ "pass": buyer.pass(&sale).await }));
    app.execute(sql("UPDATE sales SET ends_at_ms = starts_at_ms + 1, version = version + 1")).await;
    until("it has ended", async || buyer.get(&sale.path).await.json["state"] == "ended").await;

    app.process("order").stop().await;
    app.servers().redis.run::<()>(&["FLUSHALL"]).await;
    let reply = buyer.post_once(&format!("{}/orders", sale.path), &purchase).await;
    reply.expect_problem(503, "unavailable");
    app.process("order").start_again();
    assert_eq!(buyer.order(&sale, purchase).await.expect(200), order);
}
