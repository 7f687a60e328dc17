//! Each payment is recorded once, and is either applied or owed back.

use futures_util::{StreamExt, future::join_all, stream};
use reqwest::Method;
use seckill_platform::database::sql;
use serde_json::{Value, json};

use crate::harness::{Client, PAYMENT_SECRET, Reply, Setup, each, report, until};

in_every_mode!(
    payment_raced_against_expiry_ends_paid_or_owed_back,
    a_callback_repeated_twenty_times_makes_one_payment_and_one_mail,
    money_that_cannot_be_applied_is_owed_back_and_settled_one_by_one,
    a_late_payment_revives_the_order_only_if_stock_and_one_each_allow,
    a_replay_after_a_refund_changes_nothing,
    each_payment_is_once_in_the_history_and_a_taken_id_spoils_no_other,
    a_callback_needs_a_fresh_signature_and_a_payment_of_its_own,
    a_seller_with_no_checkout_shows_instructions_and_marks_orders_by_hand,
);

async fn payment_raced_against_expiry_ends_paid_or_owed_back(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let sale = app.sale(json!({ "stock": 500, "pay_within_secs": 2, "send_mail": false })).await;
    let holds = app.crowd(&sale, 0..500).await;
    // Each pays from just before to well after the deadline, while a rival tries for a freed unit.
    let race = async |(number, hold): (usize, &Reply)| {
        let order = app.buyer(number).settled(&sale, &hold.json).await;
        let pay_by =
            chrono::DateTime::parse_from_rfc3339(order["pay_by"].as_str().unwrap()).unwrap();
        let pay_at = pay_by.to_utc() + chrono::TimeDelta::milliseconds(number as i64 * 4 - 500);
        tokio::time::sleep((pay_at - chrono::Utc::now()).to_std().unwrap_or_default()).await;
        let (payment, rival) =
            (report("payment", &format!("pay-{number}"), &order), app.buyer(1_000 + number));
        tokio::join!(app.gateway(number).callback(&payment), rival.buy(&sale)).0.expect(200);
    };
    stream::iter(holds.iter().enumerate()).map(race).buffer_unordered(500).count().await;

    until("the rivals' holds have lapsed", async || app.books(&sale).await[1] == 0).await;
    let [available, _, sold] = app.books(&sale).await;
    let (mut paid, mut owed) = (0, 0);
    for order in app.orders(&sale).await {
        let is_racer = holds.iter().any(|hold| hold.json["id"] == order["id"]);
        let payments = each(&order["payments"], "state").join(" ");
        match (
            is_racer,
            order["status"].as_str().unwrap(),
            &*payments,
            order["refund_due"].as_i64().unwrap(),
        ) {
            (true, "paid", "applied", 0) => paid += 1,
            (true, "expired", "refund_due", 1999) => owed += 1,
            // No rival who was told 202 lost the unit to a late payment.
            (false, "expired", "", 0) => {}
            _ => panic!("{order}"),
        }
    }
    println!("{paid} paid, {owed} owed back");
    assert_eq!((paid + owed, sold, available), (500, paid, owed));
}

async fn a_callback_repeated_twenty_times_makes_one_payment_and_one_mail(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let sale = app.sale(json!({})).await;
    let order = app.buyer(0).buy(&sale).await.expect(202);
    let payment = report("payment", "pay-1", &order);
    for reply in join_all((0..20).map(|number| app.gateway(number).callback(&payment))).await {
        let paid = reply.expect(200);
        assert_eq!((&paid["status"], &paid["version"]), (&json!("paid"), &json!(2)));
    }
    assert_eq!(each(&app.details(&sale, &order).await["payments"], "id"), ["pay-1"]);
    assert_eq!(app.books(&sale).await, [9, 0, 1]);
    app.all_delivered().await;
    assert_eq!(app.mailbox.subjects().await, ["Payment received: Sneaker", "You got it: Sneaker"]);
}

#[tokio::test]
async fn a_callback_that_overtakes_its_order_can_be_retried() {
    let app = Setup::servers().start().await;
    let sale = app.sale(json!({})).await;
    let lock = app.lock_sales().await;
    let order = app.buyer(0).buy(&sale).await.expect(202);
    app.gateway(0)
        .callback_once(&report("payment", "pay-1", &order))
        .await
        .expect_problem(503, "unavailable");
    drop(lock);
    assert_eq!(app.pay("pay-1", &order).await["status"], "paid");
}

async fn money_that_cannot_be_applied_is_owed_back_and_settled_one_by_one(setup: Setup) {
    let app = setup.start().await;
    let (sale, checkout) = (app.sale(json!({})).await, app.gateway(0));
    let order = app.buyer(0).win(&sale).await;
    let status_and_debt =
        |order: Value| format!("{} {}", order["status"].as_str().unwrap(), order["refund_due"]);
    let (mut too_little, mut in_euros) = (order.clone(), order.clone());
    (too_little["amount"], in_euros["currency"]) = (json!(1), json!("EUR"));
    assert_eq!(status_and_debt(app.pay("short", &too_little).await), "unpaid 1");
    assert_eq!(status_and_debt(app.pay("euros", &in_euros).await), "unpaid 1");
    assert_eq!(status_and_debt(app.pay("good", &order).await), "paid 1");
    // Ids are compared exactly.
    assert_eq!(status_and_debt(app.pay("GOOD ", &order).await), "paid 2000");

    checkout
        .callback(&report("refund", "GOOD ", &too_little))
        .await
        .expect_problem(422, "invalid_request");
    assert_eq!(
        status_and_debt(checkout.callback(&report("refund", "GOOD ", &order)).await.expect(200)),
        "paid 1"
    );
    let states = each(&app.details(&sale, &order).await["payments"], "state");
    assert_eq!(states, ["refund_due", "refund_due", "applied", "refunded"]);

    let cancelled = app.buyer(1).win(&sale).await;
    app.buyer(1).cancel(&sale, &cancelled).await.expect(200);
    assert_eq!(status_and_debt(app.pay("after-cancel", &cancelled).await), "cancelled 1999");
    assert_eq!(app.books(&sale).await, [9, 0, 1]);
    let audit = app.audit(&sale).await;
    let totals = json!([
        { "currency": "EUR", "applied": 0, "refund_due": 1999, "refunded": 0 },
        { "currency": "USD", "applied": 1999, "refund_due": 2000, "refunded": 1999 },
    ]);
    assert_eq!((&audit["revenue"], &audit["payments"]), (&json!(1999), &totals));

    app.execute(sql("UPDATE payments SET amount = amount + 1")).await;
    let problems = json!([
        "paid orders cost 1999, and payments of 2000 are applied",
        "the orders have 2000 owed back, the payments 2002",
        "1 orders do not match their applied payment",
    ]);
    assert_eq!(app.audit(&sale).await["problems"], problems);
}

async fn a_late_payment_revives_the_order_only_if_stock_and_one_each_allow(setup: Setup) {
    let app = setup.start().await;
    let sale = app.sale(json!({ "stock": 3 })).await;
    let orders = join_all((0..3).map(async |number| app.buyer(number).win(&sale).await)).await;
    app.make_overdue(&sale).await;
    app.buyer(0).reaches(&sale, &orders[0], "expired").await;

    app.buyer(0).buy(&sale).await.expect(202);
    assert_eq!(app.pay("has-another", &orders[0]).await["status"], "expired");
    assert_eq!(app.pay("in-luck", &orders[1]).await["status"], "paid");
    assert_eq!(app.buyer(1).buy(&sale).await.expect(200)["id"], orders[1]["id"]);
    app.buyer(3).win(&sale).await;
    assert_eq!(app.pay("sold-out", &orders[2]).await["refund_due"], 1999);
    app.act(&sale, &orders[2], "mark-paid", json!({})).await.expect_problem(409, "wrong_status");
    assert_eq!(app.books(&sale).await, [0, 2, 1]);
}

#[tokio::test]
async fn a_late_payment_does_not_take_the_unit_of_a_purchase_that_is_still_queued() {
    let app = Setup::servers().proxied().start().await;
    let sale = app.sale(json!({ "stock": 1 })).await;
    let late = app.buyer(0).win(&sale).await;
    app.make_overdue(&sale).await;
    app.buyer(0).reaches(&sale, &late, "expired").await;
    app.books(&sale).await;

    // Without the queue, the purchase waits 2 s for the sweeper.
    app.servers().proxies().rabbitmq.cut();
    let accepted = app.buyer(1).buy(&sale).await.expect(202);
    assert_eq!(app.pay("late", &late).await["status"], "expired");
    assert_eq!(app.buyer(1).settled(&sale, &accepted).await["status"], "unpaid");
}

async fn a_replay_after_a_refund_changes_nothing(setup: Setup) {
    let app = setup.start().await;
    let (sale, checkout) = (app.sale(json!({})).await, app.gateway(0));
    for (number, by_operator) in [(0, true), (1, false)] {
        let (order, id) = (app.buyer(number).win(&sale).await, format!("pay-{number}"));
        let (payment, refund) = (report("payment", &id, &order), report("refund", &id, &order));
        checkout.callback_once(&refund).await.expect_problem(503, "unavailable");
        checkout.callback(&payment).await.expect(200);
        if by_operator {
            let refunded = app.act(&sale, &order, "refund", json!({})).await.expect(200);
            assert_eq!(each(&refunded["payments"], "state"), ["refund_due"]);
        }
        let settled = checkout.callback(&refund).await.expect(200);
        assert_eq!((&settled["status"], &settled["refund_due"]), (&json!("refunded"), &json!(0)));
        for replay in [&payment, &refund] {
            assert_eq!(checkout.callback(replay).await.expect(200), settled);
        }
        assert_eq!(app.books(&sale).await, [10, 0, 0]);
    }
}

async fn a_callback_needs_a_fresh_signature_and_a_payment_of_its_own(setup: Setup) {
    let app = setup.start().await;
    let (sale, checkout, now) =
        (app.sale(json!({})).await, app.gateway(0), chrono::Utc::now().timestamp());
    let (order, other) = (app.buyer(0).win(&sale).await, app.buyer(1).win(&sale).await);
    let payment = report("payment", "pay-1", &order);
    for (secret, time) in [
        ("whsec_b3RoZXI=", now),
        (PAYMENT_SECRET, now - 400),
        (PAYMENT_SECRET, now + 900),
        (PAYMENT_SECRET, i64::MIN),
    ] {
        checkout
            .callback_signed(&payment, secret, time)
            .await
            .expect_problem(401, "unauthenticated");
    }
    checkout.post("/payments/callback", &payment).await.expect_problem(401, "unauthenticated");
    for (field, value, status) in [
        ("order_id", json!("5"), 503),
        ("sale_id", json!("5"), 503),
        ("amount", json!(-1), 422),
        ("type", json!("payment.failed"), 422),
    ] {
        let mut wrong = payment.clone();
        wrong[field] = value;
        assert_eq!(checkout.callback_once(&wrong).await.status, status, "{field}");
    }
    assert_eq!(app.books(&sale).await, [8, 2, 0]);

    app.pay("pay-1", &order).await;
    checkout
        .callback(&report("payment", "pay-1", &other))
        .await
        .expect_problem(409, "payment_taken");
}

async fn each_payment_is_once_in_the_history_and_a_taken_id_spoils_no_other(setup: Setup) {
    let app = setup.start().await;
    let sale = app.sale(json!({})).await;
    let orders = join_all((0..4).map(async |number| app.buyer(number).win(&sale).await)).await;
    app.pay("first", &orders[0]).await;
    app.pay("second", &orders[0]).await;
    app.act(&sale, &orders[1], "mark-paid", json!({})).await.expect(200);

    let [taken, new] =
        [report("payment", "first", &orders[2]), report("payment", "new", &orders[3])];
    let (taken, new) = tokio::join!(app.gateway(0).callback(&taken), app.gateway(0).callback(&new));
    taken.expect_problem(409, "payment_taken");
    assert_eq!(new.expect(200)["status"], "paid");

    let expected = ["create payment payment", "create mark_paid", "create", "create payment"];
    for (order, actions) in orders.iter().zip(expected) {
        assert_eq!(each(&app.details(&sale, order).await["history"], "action").join(" "), actions);
    }
    assert_eq!(app.count(sql("SELECT COUNT(*) AS n FROM order_history")).await, 2);
}

#[tokio::test]
async fn the_checkout_link_is_signed() {
    let app = Setup::standalone()
        .env("SECKILL_CHECKOUT_URL", "https://shop.example/pay?theme=dark")
        .start()
        .await;
    let (sale, buyer) = (app.sale(json!({})).await, app.buyer(0));
    let order = buyer.win(&sale).await;
    let (path, id) =
        (format!("{}/payment", sale.order_path(&order)), order["id"].as_str().unwrap());
    app.buyer(1).post(&path, &json!({})).await.expect_problem(404, "not_found");

    let link = url::Url::parse(
        buyer.post(&path, &json!({})).await.expect(200)["payment_url"].as_str().unwrap(),
    )
    .unwrap();
    let pay_by = chrono::DateTime::parse_from_rfc3339(order["pay_by"].as_str().unwrap())
        .unwrap()
        .timestamp();
    let key = standardwebhooks::Webhook::new(PAYMENT_SECRET).unwrap();
    let signature = key.sign(id, pay_by, format!("{}.1999.USD", sale.id).as_bytes()).unwrap();
    let query: Vec<_> = link.query_pairs().map(|(name, value)| format!("{name}={value}")).collect();
    let expected = format!(
        "theme=dark sale_id={} order_id={id} amount=1999 currency=USD pay_by={pay_by} signature={signature}",
        sale.id
    );
    assert_eq!(query.join(" "), expected);

    app.pay("pay-1", &order).await;
    buyer.post(&path, &json!({})).await.expect_problem(409, "wrong_status");
}

async fn a_seller_with_no_checkout_shows_instructions_and_marks_orders_by_hand(setup: Setup) {
    let instructions = "Transfer to <IBAN>, quoting the order.";
    let app = setup
        .env("SECKILL_PAYMENT_INSTRUCTIONS", instructions)
        .env("SECKILL_PUBLIC_URL", "https://sale.example/")
        .start()
        .await;
    let (sale, buyer) = (app.sale(json!({})).await, app.buyer(0));
    let order = buyer.win(&sale).await;
    let way =
        buyer.post(&format!("{}/payment", sale.order_path(&order)), &json!({})).await.expect(200);
    assert_eq!(way, json!({ "payment_url": null, "instructions": instructions }));

    let mail = app.mailbox.titled("You got it").await["Text"].as_str().unwrap().to_owned();
    assert!(mail.contains(instructions));
    let link = mail.split("https://sale.example").nth(1).unwrap().trim();
    assert!(buyer.get(&format!("/{link}")).await.text.contains("Transfer to &#60;IBAN&#62;"));
    assert_eq!(
        buyer
            .get(&format!(
                "/{}",
                link.replace(
                    order["id"].as_str().unwrap(),
                    app.buyer(1).win(&sale).await["id"].as_str().unwrap()
                )
            ))
            .await
            .status,
        404
    );
    assert_eq!(buyer.post(&format!("//sandbox{link}"), &json!({})).await.status, 404);

    app.act(&sale, &order, "mark-refunded", json!({})).await.expect_problem(409, "wrong_status");
    for (action, status, payment) in [
        ("mark-paid", "paid", "applied"),
        ("refund", "refunded", "refund_due"),
        ("mark-refunded", "refunded", "refunded"),
    ] {
        for _ in 0..2 {
            let changed = app.act(&sale, &order, action, json!({})).await.expect(200);
            assert_eq!(
                (&changed["status"], each(&changed["payments"], "state")),
                (&json!(status), vec![payment.to_owned()])
            );
        }
        app.books(&sale).await;
    }
}

#[tokio::test]
async fn the_sandbox_pays_an_order_from_its_link() {
    let app = Setup::standalone().env("SECKILL_SANDBOX_CHECKOUT", "on").start().await;
    let (sale, buyer) = (app.sale(json!({})).await, app.buyer(0));
    let order = buyer.win(&sale).await;
    let way =
        buyer.post(&format!("{}/payment", sale.order_path(&order)), &json!({})).await.expect(200);
    let link =
        format!("/{}", way["payment_url"].as_str().unwrap().strip_prefix(&buyer.url).unwrap());
    let browser = app.gateway(0);
    assert!(browser.get(&link).await.text.contains("Pretend to pay"));
    assert_eq!(browser.post(&format!("{link}0"), &json!({})).await.status, 404);
    assert_eq!(app.books(&sale).await, [9, 1, 0]);
    for _ in 0..2 {
        let page = Client::send(
            browser.request(Method::POST, &link).header("accept-language", "zh-CN,en"),
        )
        .await;
        assert!(page.text.contains("订单已付款"), "{}", page.text);
    }
    assert_eq!(each(&app.details(&sale, &order).await["payments"], "state"), ["applied"]);
}
