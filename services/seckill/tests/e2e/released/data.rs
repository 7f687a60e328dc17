//! Opens the data that the release wrote, and goes on trading.

use std::{collections::BTreeSet, fs};

use seckill_platform::{clock::now_ms, database::sql};
use serde_json::{Value, json};

use super::{
    dump, fixture, read_fixture,
    shop::{self, FOLDER_FILES, Shop, buy, credentials},
};
use crate::harness::{App, Receiver, Setup, each, until};

#[tokio::test]
async fn a_standalone_goes_on_with_the_releases_folder() {
    let (mut app, shop, receiver) = stopped(Setup::standalone(), "standalone").await;
    for file in FOLDER_FILES {
        fs::copy(fixture("standalone").join(file), app.data_folder().join(file)).unwrap();
    }
    app.execute(sql("UPDATE sessions SET expires_at_ms = ?").bind(now_ms() + 3_600_000)).await;
    spare_deliveries_from_the_clean_up(&app).await;
    app.start_all().await;
    goes_on(&app, &shop, &receiver).await;
}

#[tokio::test]
async fn the_services_go_on_with_the_releases_mysql_redis_and_queues() {
    let (mut app, shop, receiver) = stopped(Setup::servers(), "servers").await;
    dump::load(&app).await;
    spare_deliveries_from_the_clean_up(&app).await;
    app.migrate_with(env!("CARGO_BIN_EXE_seckill")).await;

    // With no gateway to sweep the pending reservations, only the queue can bring these.
    app.process("order").start_again();
    let rush = shop.sale("rush");
    let count = || sql("SELECT COUNT(*) AS n FROM orders WHERE sale_id = ?");
    until("the queued purchases are orders", async || {
        let orders = app.count(count().bind(rush.id.parse::<i64>().unwrap())).await;
        orders as usize == shop.committed + shop.queued
    })
    .await;
    app.process("notification").start_again();
    app.process("gateway").start_again();
    app.ready().await;

    let room = shop.sale("waiting room");
    for (buyer, guests) in [(0, 3), (3, 4)] {
        let place = app.buyer(buyer).ask_for_pass(&room, json!({})).await.expect(202);
        assert_eq!(place["position"], guests);
    }
    goes_on(&app, &shop, &receiver).await;
    assert_eq!(app.admin.get("/admin/dead-letters").await.expect(200)["items"], json!([]));
    assert_eq!(app.rebuilds("damaged").await, 0.0);

    // The log that the release began also rebuilds a gate.
    app.servers().redis.run::<()>(&["FLUSHALL"]).await;
    assert_eq!(app.buyer(0).buy(&rush).await.expect(200)["id"], shop.rush[0]);
    for name in shop.sales.keys() {
        app.books(&shop.sale(name)).await;
    }
}

async fn stopped(setup: Setup, folder: &str) -> (App, Shop, Receiver) {
    let receiver = Receiver::start().await;
    let mut app = shop::settings(setup, &receiver).start().await;
    app.wipe().await;
    (app, serde_json::from_str(&read_fixture(&format!("{folder}/shop.json"))).unwrap(), receiver)
}

/// It deletes those that were sent a month ago, and the fixtures grow older than that.
async fn spare_deliveries_from_the_clean_up(app: &App) {
    app.execute(sql("UPDATE deliveries SET trying_since_ms = ?").bind(now_ms())).await;
}

async fn goes_on(app: &App, shop: &Shop, receiver: &Receiver) {
    finishes_the_rush(app, shop, receiver).await;
    answers_as_the_release_did(app, shop).await;
    knows_the_old_buyers(app, shop).await;
    serves_the_old_entries(app, shop).await;
    hands_out_the_other_codes_and_shares(app, shop).await;
    sells_the_rest(app, shop).await;
}

async fn finishes_the_rush(app: &App, shop: &Shop, receiver: &Receiver) {
    let rush = shop.sale("rush");
    assert_eq!(app.books(&rush).await[2], shop.rush.len() as i64);
    for (buyer, id) in shop.rush.iter().enumerate() {
        let order = app.buyer(buyer).buy(&rush).await.expect(200);
        assert_eq!((&order["id"], &order["status"]), (&json!(id), &json!("paid")));
    }

    // What was still to be sent is sent, and nothing else is sent again.
    app.all_delivered().await;
    let buyers = (0..shop.rush.len()).map(|buyer| format!("buyer-{buyer}@example.com"));
    assert_eq!(BTreeSet::from_iter(app.mailbox.recipients().await), buyers.collect());
    let events = Value::from_iter(receiver.taken().iter().map(|event| event["data"].clone()));
    assert_eq!(BTreeSet::from_iter(each(&events, "id")), shop.rush.iter().cloned().collect());
}

async fn answers_as_the_release_did(app: &App, shop: &Shop) {
    for name in shop.sales.keys() {
        app.books(&shop.sale(name)).await;
    }
    for answer in &shop.answers {
        let today = shop.read(app, &answer.who, &answer.path).await;
        assert_eq!(without_new_fields(today, &answer.body), answer.body, "{}", answer.path);
    }
    assert_eq!(app.gateway(0).get(&format!("/{}", shop.order_link)).await.status, 200);
    app.gateway(0).post("/sessions", &credentials()).await.expect(201);
}

fn without_new_fields(today: Value, released: &Value) -> Value {
    match today {
        Value::Object(fields) if released.is_object() => {
            let known = fields.into_iter().filter_map(|(name, value)| {
                Some((name.clone(), without_new_fields(value, released.get(name)?)))
            });
            Value::Object(known.collect())
        }
        Value::Array(items) => {
            let items = items.into_iter().enumerate();
            items.map(|(index, item)| without_new_fields(item, &released[index])).collect()
        }
        // A sheet may have grown columns at its end.
        Value::String(sheet) if sheet.starts_with('\u{feff}') => {
            let rows = sheet
                .split_inclusive('\n')
                .zip(released.as_str().unwrap().split_inclusive('\n').chain(std::iter::repeat("")));
            let cut = |(row, old): (&str, &str)| {
                if !old.is_empty() && row.starts_with(&format!("{},", old.trim_end())) {
                    old.to_owned()
                } else {
                    row.to_owned()
                }
            };
            rows.map(cut).collect::<String>().into()
        }
        other => other,
    }
}

#[test]
fn an_answer_may_gain_fields_and_nothing_else() {
    let released = json!({ "items": [{ "id": "1", "sku": null }] });
    let is_same = |items| without_new_fields(json!({ "items": items }), &released) == released;
    assert!(is_same(json!([{ "id": "1", "sku": null, "new": true }])));
    assert!(!is_same(json!([{ "id": "1" }])));
    assert!(!is_same(json!([{ "id": 1, "sku": null }])));
    assert!(!is_same(json!([{ "id": "1", "sku": null }, { "id": "2" }])));
}

async fn knows_the_old_buyers(app: &App, shop: &Shop) {
    let shoes = shop.sale("shoes");
    for (who, status) in [("1", "unpaid"), ("3", "fulfilled"), ("6", "paid"), ("ann", "unpaid")] {
        assert_eq!(buy(&shop.client(app, who), &shoes, 0, 1).await.expect(200)["status"], status);
    }
    app.buyer(9).ask_for_pass(&shoes, json!({})).await.expect_problem(403, "blocked");

    let other_size = buy(&app.buyer(2), &shoes, 0, 1).await;
    let paid_twice = other_size.json["order"].clone();
    other_size.expect_problem(409, "already_ordered");
    assert_eq!(app.pay("pay-2", &paid_twice).await["refund_due"], 19_800);
    let settled = app.act(&shoes, &paid_twice, "mark-refunded", json!({})).await.expect(200);
    assert_eq!(settled["refund_due"], 0);

    let unpaid = buy(&app.buyer(1), &shoes, 0, 1).await.json;
    assert_eq!(app.pay("pay-4", &unpaid).await["status"], "paid");
}

async fn serves_the_old_entries(app: &App, shop: &Shop) {
    let sale = shop.sale("waiting list");
    let order = app.buyer(0).get(&format!("{}/orders/current", sale.path)).await.expect(200);
    app.buyer(0).cancel(&sale, &order["order"]).await.expect(200);
    assert_eq!(app.buyer(2).entry(&sale).await["status"], "ordered");
    assert_eq!(app.buyer(3).entry(&sale).await["position"], 1);
    assert_eq!(app.books(&sale).await, [0, 1, 0]);

    let raffle = shop.sale("raffle");
    app.buyer(0).enter(&raffle).await.expect(200);
    app.buyer(3).enter(&raffle).await.expect(201);
    assert_eq!(app.draw(&raffle).await["raffle"]["tickets"], 4);
    assert_eq!(app.books(&raffle).await, [0, 2, 0]);
    for raffle in [raffle, shop.sale("drawn raffle")] {
        let promised = raffle.json["raffle"]["seed_hash"].as_str().unwrap();
        let (code, output) =
            app.cli(&["raffle", "verify", &raffle.id, "--seed-hash", promised]).await;
        assert_eq!(code, 0, "{output}");
    }
}

async fn hands_out_the_other_codes_and_shares(app: &App, shop: &Shop) {
    let tickets = app.orders(&shop.sale("tickets")).await.remove(0);
    for code in tickets["codes"].as_array().unwrap() {
        let reply = app.admin.post("/admin/codes/redeem", &json!({ "code": code["code"] })).await;
        assert_eq!(reply.status, if code["redeemed_at"].is_null() { 200 } else { 409 });
    }

    let (coupons, packet) = (shop.sale("coupons"), shop.sale("red packet"));
    app.buyer(2).ask_for_pass(&coupons, json!({})).await.expect_problem(403, "not_invited");
    let (mut codes, mut shares) = (BTreeSet::new(), 0);
    for buyer in [app.buyer(0), app.buyer(1)] {
        codes.extend(each(&buyer.win(&coupons).await["codes"], "code"));
        shares += buyer.win(&packet).await["share"].as_i64().unwrap();
    }
    assert_eq!((codes, shares), (["GIFT-1".into(), "Gift-1".into()].into(), 1000));
}

async fn sells_the_rest(app: &App, shop: &Shop) {
    // Those whose orders expired, were cancelled or were refunded may buy again.
    let (shoes, mut buyers) = (shop.sale("shoes"), [0, 4, 5].into_iter().chain(100..));
    for (variant, left) in [(0, 2), (1, 3)] {
        for buyer in buyers.by_ref().take(left) {
            let reply = buy(&app.buyer(buyer), &shoes, variant, 1).await;
            assert!(matches!(reply.status, 200 | 202), "{}", reply.text);
        }
        buy(&app.buyer(99), &shoes, variant, 1).await.expect_problem(409, "sold_out");
    }
    assert_eq!(app.books(&shoes).await, [0, 6, 5]);

    let rush = shop.sale("rush");
    app.crowd(&rush, 0..15).await;
    assert_eq!(app.books(&rush).await, [0, 0, 12]);
    let orders = app.orders(&rush).await.into();
    assert_eq!(BTreeSet::from_iter(each(&orders, "buyer")).len(), 12);
}
