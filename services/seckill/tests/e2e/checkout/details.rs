use std::collections::HashMap;

use serde_json::{Value, json};

use super::{details, figures, terms};
use crate::harness::{Receiver, Setup, eventually, time_in};

in_every_mode!(
    details_set_the_amount_reach_the_shop_and_go_with_their_buyer,
    winners_of_a_raffle_and_of_the_waiting_list_give_details_too,
);

const AMOUNTS: [&str; 4] = ["goods_amount", "shipping_amount", "tax_amount", "amount"];

async fn details_set_the_amount_reach_the_shop_and_go_with_their_buyer(setup: Setup) {
    let shop = Receiver::start().await;
    let app = setup.webhooks_to(&shop.url).start().await;
    let (sale, buyer) = (app.sale(json!({ "checkout": terms() })).await, app.buyer(1));
    let order = buyer.win(&sale).await;
    assert_eq!(figures(&order, AMOUNTS), [1999, 0, 380, 2379]);
    buyer.begin_payment(&sale, &order, json!({})).await.expect_problem(409, "checkout_incomplete");
    app.buyer(2).give_details(&sale, &order, &details("DE")).await.expect_problem(404, "not_found");

    for (pointer, wrong, field) in [
        ("/address/city", json!(" "), "address.city: "),
        ("/address/country", json!("FR"), "address.country: the shop does not deliver to FR"),
        ("/address/line1", json!("a\nb"), "address.line1: "),
        ("/answers/guest", json!([""]), "answers.guest[0]: "),
        ("/answers/guest", json!(["A", "B"]), "answers.guest: "),
        ("/answers/meal", json!("Steak"), "answers.meal: "),
        ("/accept_terms", json!(false), "accept_terms: "),
    ] {
        let mut typed = details("DE");
        *typed.pointer_mut(pointer).unwrap() = wrong;
        let why =
            buyer.give_details(&sale, &order, &typed).await.expect_problem(422, "invalid_request");
        assert!(why.starts_with(field), "{why}");
    }

    let order = buyer.give_details(&sale, &order, &details("CH")).await.expect(200);
    assert_eq!(figures(&order, AMOUNTS), [1999, 1500, 665, 4164]);
    app.edit(&sale, json!({ "checkout": { "shipping": terms()["shipping"], "questions": terms()["questions"], "terms": true } })).await.expect(200);
    let order = buyer.give_details(&sale, &order, &details(" de ")).await.expect(200);
    assert_eq!(figures(&order, AMOUNTS), [1999, 490, 473, 2962], "it keeps its rate");
    buyer.begin_payment(&sale, &order, json!({})).await.expect(200);
    buyer.give_details(&sale, &order, &details("CH")).await.expect_problem(409, "payment_started");
    let order = buyer.give_details(&sale, &order, &details("AT")).await.expect(200);
    assert_eq!(app.pay("pay-1", &order).await["status"], "paid");

    let is_paid = |event: &Value| event["type"] == "order.paid";
    let event =
        eventually("the shop is told", async || shop.taken().into_iter().find(is_paid)).await;
    assert_eq!(
        (&event["data"]["address"], &event["data"]["answers"]),
        (&order["address"], &details("")["answers"])
    );
    let sheet = app.admin.get(&format!("{}/orders.csv", sale.admin_path)).await.text;
    let mut rows =
        csv::Reader::from_reader(sheet.as_bytes()).into_deserialize::<HashMap<String, String>>();
    let row = rows.next().unwrap().unwrap();
    let cells = ["name", "country", "shipping_amount", "answer_guest"].map(|column| &*row[column]);
    assert_eq!(cells, ["'=Änn <b>", "AT", "4.90", "Bo"]);
    assert!(row["postal_code"].contains("01067") && row["postal_code"] != "01067", "{row:?}");

    let mut elsewhere = terms();
    elsewhere["shipping"] = json!([{ "countries": ["FR"], "price": 900 }]);
    app.edit(&sale, json!({ "checkout": elsewhere })).await.expect(200);
    let mut moved = details("AT");
    moved["address"]["line1"] = "Gasse 2".into();
    buyer.give_details(&sale, &order, &moved).await.expect(200);

    assert_eq!(app.cli(&["erase", "--buyer", "buyer-1"]).await.0, 0);
    let erased = app.details(&sale, &order).await;
    assert_eq!(figures(&erased, AMOUNTS), [1999, 490, 473, 2962]);
    assert!(!["Dresden", "Fish"].iter().any(|word| erased.to_string().contains(word)), "{erased}");
}

#[tokio::test]
async fn an_erasure_reaches_a_purchase_that_is_still_queued() {
    let app = Setup::servers().start().await;
    let sale = app.sale(json!({})).await;
    app.buyer(0).win(&sale).await;
    let (lock, mut queued) = (app.lock_sales().await, Vec::new());
    for buyer in [1, 2, 3].map(|number| app.buyer(number)) {
        queued.push(buyer.buy(&sale).await.expect(202));
    }
    assert_eq!(app.cli(&["erase", "--buyer", "buyer-1"]).await.0, 0);
    assert_eq!(app.cli(&["erase", "--email", "Buyer-2@example.com"]).await.0, 0);
    drop(lock);

    assert_eq!(app.books(&sale).await, [6, 4, 0]);
    for (order, is_kept) in queued.iter().zip([false, false, true]) {
        let order = app.details(&sale, order).await.to_string();
        assert_eq!(order.contains("buyer-"), is_kept, "{order}");
    }
}

#[tokio::test]
async fn a_buyer_is_asked_again_if_the_price_has_risen() {
    let app = Setup::standalone().start().await;
    let (sale, buyer) = (app.sale(json!({})).await, app.buyer(1));
    let pass = buyer.pass(&sale).await;
    app.edit(&sale, json!({ "price": 5500 })).await.expect(200);
    let at =
        async |price| buyer.order(&sale, json!({ "pass": pass, "expected_price": price })).await;
    at(1999).await.expect_problem(409, "price_changed");
    assert_eq!(app.books(&sale).await, [10, 0, 0]);

    let order = buyer.settled(&sale, &at(6000).await.expect(202)).await;
    assert_eq!(order["amount"], 5500);
    assert_eq!(at(1999).await.expect(200)["id"], order["id"], "a repeat finds its order");
}

#[tokio::test]
async fn a_free_order_is_asked_for_its_details_and_pays_only_for_shipping() {
    let app = Setup::standalone().start().await;
    let rates = json!([{ "countries": ["DE"], "price": 0 }, { "countries": ["*"], "price": 900 }]);
    let posted = app.sale(json!({ "price": 0, "checkout": { "shipping": rates } })).await;
    let fetched = app.sale(json!({ "price": 0, "checkout": { "address": true } })).await;
    for (number, (sale, country, status, amount)) in
        [(&posted, "DE", "paid", 0), (&posted, "JP", "unpaid", 900), (&fetched, "JP", "paid", 0)]
            .into_iter()
            .enumerate()
    {
        let order = app.buyer(number).win(sale).await;
        assert_eq!(order["needs_details"], true);
        let address = json!({ "address": details(country)["address"] });
        let order = app.buyer(number).give_details(sale, &order, &address).await.expect(200);
        assert_eq!((&order["status"], &order["amount"]), (&json!(status), &json!(amount)));
    }
    assert_eq!(app.books(&posted).await, [8, 1, 1]);
}

async fn winners_of_a_raffle_and_of_the_waiting_list_give_details_too(setup: Setup) {
    let app = setup.start().await;
    let raffle =
        json!({ "kind": "raffle", "stock": 1, "checkout": terms(), "starts_at": time_in(-1) });
    let raffle = app.sale(raffle).await;
    app.buyer(1).enter(&raffle).await.expect(201);
    app.draw(&raffle).await;

    let listed = app.sale(json!({ "stock": 1, "waiting_list": true, "checkout": terms() })).await;
    let first = app.buyer(0).win(&listed).await;
    app.buyer(1).enter(&listed).await.expect(201);
    app.buyer(0).cancel(&listed, &first).await.expect(200);

    for sale in [raffle, listed] {
        let is_won = |order: &Value| order["buyer"] == "buyer-1";
        let order =
            eventually("it is won", async || app.orders(&sale).await.into_iter().find(is_won))
                .await;
        let buyer = app.buyer(1);
        buyer
            .begin_payment(&sale, &order, json!({}))
            .await
            .expect_problem(409, "checkout_incomplete");
        assert_eq!(
            buyer.give_details(&sale, &order, &details("DE")).await.expect(200)["amount"],
            2962
        );
    }
}

#[tokio::test]
async fn the_command_sets_a_checkout_and_edits_one_part_of_it() {
    let app = Setup::standalone().start().await;
    let sale = app.sale(json!({})).await;
    let edit = async |flags: &[&str]| {
        app.cli_json(&[&["sale", "edit", &sale.id], flags].concat()).await["checkout"].take()
    };
    let question = "guest=Name on the ticket;per-unit";
    let set = edit(&[
        "--shipping",
        "de, at=4.90",
        "--tax-included",
        "7,7 %",
        "--question",
        question,
        "--terms",
    ])
    .await;
    assert_eq!(set["shipping"], json!([{ "countries": ["DE", "AT"], "price": 490 }]));
    assert_eq!(set["tax"], json!({ "percent": "7.7", "included": true }));
    assert_eq!((&set["address"], &set["questions"][0]["per_unit"]), (&json!(true), &json!(true)));

    let without_tax = edit(&["--tax-included", "off"]).await;
    assert_eq!((&without_tax["tax"], &without_tax["shipping"]), (&Value::Null, &set["shipping"]));
    let (code, output) = app.cli(&["sale", "edit", &sale.id, "--shipping", "UK=5"]).await;
    assert!(code == 1 && output.contains("UK"), "{output}");
}
