use std::collections::BTreeSet;

use futures_util::future::join_all;
use seckill_platform::database::sql;
use serde_json::{Value, json};

use crate::harness::{App, Receiver, Reply, Setup, count_outcomes, each, winners};

in_every_mode!(
    each_paid_unit_gets_a_code_that_is_told_and_redeemed_once,
    no_uploaded_code_goes_out_twice,
);

async fn redeem(app: &App, gateway: usize, request: Value) -> Reply {
    app.admin.at(app.gateway(gateway)).post("/admin/codes/redeem", &request).await
}

async fn each_paid_unit_gets_a_code_that_is_told_and_redeemed_once(setup: Setup) {
    let receiver = Receiver::start().await;
    let app = setup.two_of_each().webhooks_to(&receiver.url).start().await;
    let sale = app.sale(json!({ "codes": "generated", "max_quantity": 3 })).await;
    let buyer = app.buyer(0);
    receiver.answer_with(500);
    let order = buyer
        .order(&sale, json!({ "pass": buyer.pass(&sale).await, "quantity": 3 }))
        .await
        .expect(202);
    assert_eq!(buyer.settled(&sale, &order).await["codes"], json!([]));
    let codes = each(&app.pay("pay-1", &order).await["codes"], "code");
    assert_eq!(BTreeSet::from_iter(&codes).len(), 3);
    assert_eq!(each(&app.pay("pay-1", &order).await["codes"], "code"), codes);

    receiver.answer_with(200);
    app.all_delivered().await;
    for event in receiver.taken() {
        let expected = if event["type"] == "order.paid" { &codes[..] } else { &[] };
        assert_eq!(each(&event["data"]["codes"], "code"), expected);
    }
    let mail = app.mailbox.titled("Payment received").await;
    let sheet = app.admin.get(&format!("{}/orders.csv", sale.admin_path)).await.text;
    assert!(
        codes
            .iter()
            .all(|code| mail["Text"].as_str().unwrap().contains(code) && sheet.contains(code))
    );
    let pictures = format!("{}/codes", sale.order_path(&order));
    assert_eq!(
        BTreeSet::from_iter(each(&buyer.get(&pictures).await.expect(200)["items"], "qr")).len(),
        3
    );
    app.buyer(1).get(&pictures).await.expect_problem(404, "not_found");

    let typed = json!({ "code": codes[0].replace('-', "").to_lowercase() });
    buyer.post("/admin/codes/redeem", &typed).await.expect_problem(401, "unauthenticated");
    assert_eq!(
        app.admin.post("/admin/codes/check", &typed).await.expect(200)["redeemed_at"],
        Value::Null
    );
    let at_once = join_all((0..10).map(|gateway| redeem(&app, gateway, typed.clone()))).await;
    assert_eq!(
        count_outcomes(&at_once),
        [("200".into(), 1), ("already_redeemed".into(), 9)].into()
    );

    let named = |reference| json!({ "code": codes[1], "reference": reference });
    let redeemed = redeem(&app, 0, named("till-1")).await.expect(200);
    assert_eq!(redeem(&app, 1, named("till-1")).await.expect(200), redeemed);
    redeem(&app, 0, named("till-2")).await.expect_problem(409, "already_redeemed");
    redeem(&app, 0, json!({ "code": codes[2], "sale_id": "1" }))
        .await
        .expect_problem(404, "not_found");
    app.act(&sale, &order, "refund", json!({})).await.expect(200);
    redeem(&app, 0, json!({ "code": codes[2] })).await.expect_problem(409, "wrong_status");

    assert_eq!(app.books(&sale).await, [8, 0, 0], "two were used");
    assert_eq!(app.audit(&sale).await["codes"], json!({ "issued": 3, "redeemed": 2 }));
    app.execute(sql("DELETE FROM codes WHERE redeemed_at_ms IS NULL")).await;
    assert_eq!(
        app.audit(&sale).await["problems"],
        json!(["3 units were paid for, and have 2 codes"])
    );
}

async fn no_uploaded_code_goes_out_twice(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let terms = json!({ "codes": "uploaded", "price": 0, "stock": null, "waiting_list": true, "send_mail": false });
    let (sale, other) = (app.sale(terms.clone()).await, app.sale(terms).await);
    // Codes that differ only in case are different codes.
    let codes: BTreeSet<String> =
        (0..25).flat_map(|n| [format!("Gift-{n}"), format!("GIFT-{n}")]).collect();
    let file = format!("code\n{}\nGift-0\nwrong", Vec::from_iter(codes.clone()).join("\n"));
    assert_eq!(app.upload(&sale, "codes", &file).await.expect(200)["changed"], 51);
    redeem(&app, 0, json!({ "code": "Gift-0" })).await.expect_problem(404, "not_found");
    app.upload(&other, "codes", "new\nGift-7").await.expect_problem(409, "code_taken");
    app.upload(&sale, "codes/remove", "wrong").await.expect(200);
    app.set_stock(&sale, 51).await.expect_problem(422, "invalid_request");
    assert_eq!([app.books(&sale).await, app.books(&other).await], [[50, 0, 0], [0; 3]]);

    assert_eq!(winners(&app.crowd(&sale, 0..120).await), 50);
    assert_eq!(app.books(&sale).await, [0, 0, 50]);
    let orders = app.orders(&sale).await;
    assert_eq!(
        orders.iter().flat_map(|order| each(&order["codes"], "code")).collect::<BTreeSet<_>>(),
        codes
    );

    // Neither a refund nor the same file puts a code that has gone out on sale again.
    let waiting = app.buyer(500);
    waiting.enter(&sale).await.expect(201);
    app.act(&sale, &orders[0], "refund", json!({ "restock": true })).await.expect(200);
    assert_eq!(app.upload(&sale, "codes/remove", &file).await.expect(200)["changed"], 0);
    assert_eq!(waiting.entry(&sale).await["status"], "waiting");
    assert_eq!(app.upload(&sale, "codes", &file).await.expect(200)["changed"], 1);
    let offered = waiting.get(&sale.order_path(&waiting.entry(&sale).await)).await.expect(200);
    assert_eq!(each(&offered["codes"], "code"), ["wrong"]);
    assert_eq!(app.books(&sale).await, [0, 0, 50]);

    // A unit that is held keeps its code.
    let priced = app.sale(json!({ "codes": "uploaded", "stock": null })).await;
    app.upload(&priced, "codes", "only").await.expect(200);
    let order = app.buyer(0).win(&priced).await;
    app.upload(&priced, "codes/remove", "only").await.expect_problem(409, "below_sold");
    assert_eq!(each(&app.pay("pay-1", &order).await["codes"], "code"), ["only"]);
}
