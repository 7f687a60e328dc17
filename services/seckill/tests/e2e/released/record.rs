//! Has the release write the fixtures. `scripts/record-release` runs these.
//!
//! Nothing in them may change with the date. So the sales end in 2090, and the deadlines of unpaid
//! orders, which the API keeps within 90 days, are moved there in SQL.

use std::fs;

use reqwest::Method;
use seckill_platform::database::sql;
use seckill_proto::ledger_client::LedgerClient;
use serde_json::{Value, json};

use super::{
    assets, dump, fixture, interface,
    shop::{self, Answer, FOLDER_FILES, Shop, buy, credentials},
    swap::released_binary,
};
use crate::{
    harness::{App, Client, Receiver, SECRET, Sale, Setup, each, until},
    recovery::kill_message,
};

const FAR_AHEAD: &str = "2090-01-01T00:00:00Z";
const FAR_AHEAD_MS: i64 = 3_786_912_000_000;

#[tokio::test]
#[ignore = "scripts/record-release runs it"]
async fn the_interface() {
    let app = interface::setup().start_released().await;
    let paths = assets::of_every_page(&app, app.gateway(0)).await.into_keys();
    fs::write(fixture("assets.txt"), paths.map(|path| path + "\n").collect::<String>()).unwrap();
    let facts = interface::facts(&app, &released_binary()).await.into_iter();
    fs::write(fixture("interface.txt"), facts.map(|fact| fact + "\n").collect::<String>()).unwrap();
}

#[tokio::test]
#[ignore = "scripts/record-release runs it"]
async fn a_standalones_folder() {
    let (mut app, shop) = trade(Setup::standalone()).await;
    app.stop_all().await;
    save("standalone", &shop);
    // Folds the log of this test's own connection into the file.
    app.database().await.close().await;
    for file in FOLDER_FILES {
        fs::copy(app.data_folder().join(file), fixture("standalone").join(file)).unwrap();
    }
}

/// The services die one after another, and each leaves work behind.
#[tokio::test]
#[ignore = "scripts/record-release runs it"]
async fn the_servers() {
    let (mut app, mut shop) = trade(Setup::servers()).await;
    let rush = shop.sale("rush");
    let mut join_rush = async |app: &App, buyers| {
        for _ in 0..buyers {
            let order = app.buyer(shop.rush.len()).buy(&rush).await.expect(202);
            shop.rush.push(order["id"].as_str().unwrap().into());
        }
    };
    let queue_has = async |app: &App, queue, wanted: fn(u32, u32) -> bool| {
        let inspect = async || app.servers().queues.inspect(queue).await.unwrap();
        until(queue, async || matches!(inspect().await, (count, users) if wanted(count, users)))
            .await;
    };

    app.process("notification").stop().await;
    join_rush(&app, 2).await;
    app.books(&rush).await;
    queue_has(&app, "events", |messages, _| messages > 0).await;
    app.process("order").kill();
    queue_has(&app, "kills", |_, consumers| consumers == 0).await;
    join_rush(&app, 2).await;
    queue_has(&app, "kills", |messages, _| messages >= 2).await;
    app.servers().queues.purge("kills").await;
    join_rush(&app, 3).await;
    queue_has(&app, "kills", |messages, _| messages == 3).await;
    app.process("gateway").kill();

    (shop.committed, shop.queued) = (3, 3);
    save("servers", &shop);
    dump::save(&app).await;
}

fn save(folder: &str, shop: &Shop) {
    fs::create_dir_all(fixture(folder)).unwrap();
    let text = serde_json::to_string_pretty(shop).unwrap() + "\n";
    fs::write(fixture(folder).join("shop.json"), text).unwrap();
}

async fn trade(setup: Setup) -> (App, Shop) {
    let receiver = Receiver::start().await;
    let mut app = shop::settings(setup, &receiver).start_released().await;
    let mut shop = Shop::default();
    sign_up(&app, &mut shop).await;
    sell_shoes(&app, &mut shop).await;
    take_entries(&app, &mut shop).await;
    give_codes_and_shares(&app, &mut shop).await;
    app.all_delivered().await;
    let mail = app.mailbox.titled("Payment received").await;
    let link = mail["Text"].as_str().unwrap().split("https://shop.example").nth(1).unwrap();
    shop.order_link = link.split_whitespace().next().unwrap().into();

    app.execute(sql("UPDATE orders SET pay_by_ms = ? WHERE status = 'unpaid'").bind(FAR_AHEAD_MS))
        .await;
    // So that no answer comes from a cache.
    app.restart_all().await;
    note_answers(&app, &mut shop).await;

    // The rush's first mail and webhook are still to go out.
    app.mailbox.answer_recipients_with(Some(451)).await;
    receiver.answer_with(500);
    let rush = open(&app, &mut shop, "rush", json!({ "stock": 12, "price": 0 })).await;
    shop.rush.push(app.buyer(0).win(&rush).await["id"].as_str().unwrap().into());
    let tried = "SELECT COUNT(*) AS n FROM deliveries WHERE state = 'pending' AND attempts > 0";
    until("both have been tried", async || app.count(sql(tried)).await >= 2).await;
    shop.committed = 1;
    (app, shop)
}

async fn open(app: &App, shop: &mut Shop, name: &str, mut terms: Value) -> Sale {
    terms["ends_at"] = FAR_AHEAD.into();
    terms["reference"] = name.into();
    let sale = app.sale(terms).await;
    shop.sales.insert(name.into(), sale.json.clone());
    sale
}

async fn sign_up(app: &App, shop: &mut Shop) {
    app.gateway(0).post("/accounts", &credentials()).await.expect(201);
    let session = app.gateway(0).post("/sessions", &credentials()).await.expect(201);
    let operator = json!({ "name": "Night shift", "role": "support" });
    let operator = app.admin.post("/admin/operators", &operator).await.expect(201);
    for (who, signed_in) in [("ann", session), ("operator", operator)] {
        shop.tokens.insert(who.into(), signed_in["token"].as_str().unwrap().into());
    }
}

/// Leaves an order in every status.
async fn sell_shoes(app: &App, shop: &mut Shop) {
    let gif = b"GIF89a\x01\x00\x01\x00\x00\x00\x00;".to_vec();
    let picture = app.admin.request(Method::POST, "/admin/pictures").body(gif);
    let picture = Client::send(picture).await.expect(201);
    let item = json!({ "name": "跑鞋 'Trail'", "description": "Light.\nDry. 👟", "image_url": picture["url"] });
    let item = app.admin.post("/admin/items", &item).await.expect(201);
    let variants = json!([
        { "name": "41", "sku": "SHOE-41", "price": 8900, "list_price": 12000, "stock": 6 },
        { "name": "42", "price": 9900, "stock": 5 },
    ]);
    let terms = json!({
        "item_id": item["id"], "variants": variants, "currency": "CNY", "max_quantity": 2,
        "time_zone": "Asia/Shanghai",
    });
    let sale = open(app, shop, "shoes", terms).await;
    let win = async |who: &str, variant, quantity| {
        let buyer = shop.client(app, who);
        buyer.settled(&sale, &buy(&buyer, &sale, variant, quantity).await.expect(202)).await
    };

    let expired = win("0", 0, 1).await;
    app.make_overdue(&sale).await;
    app.buyer(0).reaches(&sale, &expired, "expired").await;

    let (unpaid, address) = (win("1", 0, 1).await, json!({ "metadata": { "city": "Zürich" } }));
    app.buyer(1).call(Method::PATCH, &sale.order_path(&unpaid), Some(&address)).await.expect(200);

    let paid_twice = win("2", 1, 2).await;
    app.pay("pay-1", &paid_twice).await;
    app.pay("pay-2", &paid_twice).await;

    for (who, actions) in [
        ("3", &["mark-paid", "fulfil"][..]),
        ("4", &["cancel"]),
        ("5", &["mark-paid", "refund"]),
        ("6", &["mark-paid"]),
        ("ann", &[]),
    ] {
        let order = win(who, 0, 1).await;
        for action in actions {
            app.act(&sale, &order, action, json!({})).await.expect(200);
        }
    }
    app.all_delivered().await;
    let erased = json!({ "email": "buyer-6@example.com" });
    app.admin.post("/admin/buyers/erase", &erased).await.expect(200);
    app.upload(&sale, "blocked", "buyer-9").await.expect(200);

    // Only a gate that has lost data lets through what is then rejected, and a standalone's cannot.
    if !app.is_standalone() {
        let mut ledger = LedgerClient::new(app.order_link(SECRET));
        ledger.commit(kill_message(&sale, 1, 1)).await.unwrap();
    }
}

async fn take_entries(app: &App, shop: &mut Shop) {
    let enter = async |sale: &Sale, buyers: std::ops::Range<usize>| {
        for buyer in buyers {
            app.buyer(buyer).enter(sale).await.expect(201);
        }
    };
    let sale = open(app, shop, "waiting list", json!({ "stock": 1, "waiting_list": true })).await;
    app.buyer(0).win(&sale).await;
    enter(&sale, 1..4).await;
    app.buyer(1).withdraw(&sale).await.expect(200);

    enter(&open(app, shop, "raffle", json!({ "kind": "raffle", "stock": 2 })).await, 0..3).await;

    let terms = json!({ "kind": "raffle", "stock": 1, "price": 0, "waiting_list": false });
    let sale = open(app, shop, "drawn raffle", terms).await;
    enter(&sale, 0..2).await;
    app.end_long_ago(&sale).await;
    app.drawn(&sale).await;

    let terms = json!({ "waiting_room": {}, "starts_at": "2089-01-01T00:00:00Z" });
    let sale = open(app, shop, "waiting room", terms).await;
    for buyer in 0..3 {
        app.buyer(buyer).ask_for_pass(&sale, json!({})).await.expect(202);
    }
}

async fn give_codes_and_shares(app: &App, shop: &mut Shop) {
    let sale = open(app, shop, "tickets", json!({ "codes": "generated", "max_quantity": 2 })).await;
    let order = app.buyer(0).settled(&sale, &buy(&app.buyer(0), &sale, 0, 2).await.json).await;
    let codes = each(&app.pay("pay-3", &order).await["codes"], "code");
    app.admin.post("/admin/codes/redeem", &json!({ "code": codes[0] })).await.expect(200);

    let terms = json!({ "codes": "uploaded", "price": 0, "stock": null, "eligibility": { "invited": true } });
    let sale = open(app, shop, "coupons", terms).await;
    app.upload(&sale, "codes", "Gift-1\nGIFT-1").await.expect(200);
    app.upload(&sale, "invited", "buyer-0\nbuyer-1@example.com").await.expect(200);
    app.buyer(0).win(&sale).await;

    let terms = json!({ "kind": "red_packet", "packet_total": 1000, "stock": 2, "price": null });
    app.buyer(0).win(&open(app, shop, "red packet", terms).await).await;
}

async fn note_answers(app: &App, shop: &mut Shop) {
    let mut questions = vec![("ann", "/accounts/current".to_owned()), ("ann", "/orders".into())];
    let mut ask = |who, path: String| questions.push((who, path));
    for name in shop.sales.keys() {
        let sale = shop.sale(name);
        app.books(&sale).await;
        ask("operator", sale.admin_path.clone());
        ask("operator", format!("{}/entries", sale.admin_path));
        for order in app.orders(&sale).await {
            ask("operator", format!("/admin{}", sale.order_path(&order)));
        }
    }
    let [shoes, coupons] = ["shoes", "coupons"].map(|name| shop.sale(name));
    for part in ["orders.csv", "payments.csv", "lists/blocked"] {
        ask("operator", format!("{}/{part}", shoes.admin_path));
    }
    for list in ["invited", "codes"] {
        ask("operator", format!("{}/lists/{list}", coupons.admin_path));
    }
    ask("operator", format!("/admin/log?sale_id={}", coupons.id));
    ask("operator", format!("/admin/deliveries?sale_id={}", shop.sale("tickets").id));
    ask("operator", "/admin/orders?refund_due=true".into());
    ask("operator", "/admin/operators".into());
    ask("1", shoes.path.clone());
    ask("1", format!("{}/orders/current", shoes.path));
    ask("1", format!("/{}", shoes.json["item"]["image_url"].as_str().unwrap()));
    ask("1", format!("{}/raffle/tickets", shop.sale("drawn raffle").path));
    ask("3", format!("{}/entries/current", shop.sale("waiting list").path));

    for (who, path) in questions {
        let body = shop.read(app, who, &path).await;
        shop.answers.push(Answer { who: who.into(), path, body });
    }
}
