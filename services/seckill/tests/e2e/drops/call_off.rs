use reqwest::Method;
use seckill_platform::database::sql;
use serde_json::json;

use crate::harness::{Setup, StandIn, each, until};

in_every_mode!(a_call_off_ends_every_order_and_tells_everybody_why);

const WHY: &str = "The singer is ill.";

async fn a_call_off_ends_every_order_and_tells_everybody_why(setup: Setup) {
    let app = setup.start().await;
    let sale = app.sale(json!({ "stock": 4, "waiting_list": true })).await;
    let lapsed = app.buyer(0).win(&sale).await;
    app.make_overdue(&sale).await;
    app.buyer(0).reaches(&sale, &lapsed, "expired").await;
    app.books(&sale).await;
    let mut orders = Vec::new();
    for buyer in 1..4 {
        orders.push(app.buyer(buyer).win(&sale).await);
    }
    for (id, order) in [("p2", &orders[1]), ("p3", &orders[2])] {
        app.pay(id, order).await;
    }
    app.act(&sale, &orders[2], "fulfil", json!({})).await.expect(200);
    app.set_stock(&sale, 3).await.expect(200);
    app.buyer(4).enter(&sale).await.expect(201);

    app.manage(&sale, "call-off", json!({ "message": " " }))
        .await
        .expect_problem(422, "invalid_request");
    for message in [WHY, "Sent again."] {
        let called_off =
            app.manage(&sale, "call-off", json!({ "message": message })).await.expect(202);
        assert_eq!(
            json!([called_off["state"], called_off["called_off"]["message"]]),
            json!(["ended", WHY])
        );
    }
    app.all_announced(&sale).await;
    for (id, order) in [("p0", &lapsed), ("p1", &orders[0])] {
        assert_eq!(app.pay(id, order).await["refund_due"], 1999);
    }
    let all = json!(app.orders(&sale).await);
    assert_eq!(each(&all, "status"), ["expired", "cancelled", "refunded", "fulfilled"]);
    assert_eq!((&all[2]["refund_due"], app.books(&sale).await), (&json!(1999), [2, 0, 1]));
    app.buyer(6).ask_for_pass(&sale, json!({})).await.expect_problem(409, "ended");
    let reopen = json!({ "ends_at": crate::harness::time_in(3600) });
    app.edit(&sale, reopen).await.expect_problem(409, "called_off");

    app.all_delivered().await;
    assert_eq!(
        app.recipients_of("Called off: Sneaker").await,
        ["buyer-1", "buyer-2", "buyer-3", "buyer-4"]
    );
    for mail in app.mailbox.all().await {
        let is_call_off = mail["Subject"].as_str().unwrap().starts_with("Called off");
        assert!(
            !is_call_off || app.mailbox.open(&mail).await["Text"].as_str().unwrap().contains(WHY)
        );
    }
}

#[tokio::test]
async fn an_order_that_the_call_off_has_not_reached_is_neither_paid_nor_sent() {
    let app = Setup::standalone().start().await;
    let sale = app.sale(json!({})).await;
    let orders = [
        app.buyer(1).win(&sale).await,
        app.buyer(2).win(&sale).await,
        app.buyer(3).win(&sale).await,
    ];
    app.pay("p2", &orders[1]).await;
    // As if the job had a long way to go.
    let hold_up =
        "CREATE TRIGGER held_up BEFORE INSERT ON announcements BEGIN SELECT RAISE(IGNORE); END";
    app.execute(sql(hold_up)).await;
    app.manage(&sale, "call-off", json!({ "message": WHY })).await.expect(202);

    let late = app.pay("p1", &orders[0]).await;
    assert_eq!(json!([late["status"], late["refund_due"]]), json!(["cancelled", 1999]));
    app.act(&sale, &orders[1], "fulfil", json!({})).await.expect_problem(409, "wrong_status");
    assert_eq!(app.details(&sale, &orders[1]).await["status"], "refunded");
    app.make_overdue(&sale).await;
    app.buyer(3).reaches(&sale, &orders[2], "cancelled").await;
}

#[tokio::test]
async fn a_call_off_sends_the_money_back_stops_a_draw_and_replaces_a_reminder() {
    let stripe = StandIn::stripe().await;
    let app = stripe.serve(Setup::standalone()).await;
    let event = json!({ "event": { "starts_at": "2040-06-01T18:00:00Z" } });
    let (paid, raffle) = (app.sale(event).await, app.sale(json!({ "kind": "raffle" })).await);
    let upcoming = app.sale_in(86_400, json!({})).await;
    let order = stripe.sell(&app, &paid, 1).await;
    app.act(&paid, &order, "fulfil", json!({})).await.expect(200);
    app.buyer(2).enter(&raffle).await.expect(201);
    app.buyer(3).remind(&upcoming, Method::PUT).await.expect(200);

    for sale in [&paid, &raffle, &upcoming] {
        app.manage(sale, "call-off", json!({ "message": WHY })).await.expect(202);
        app.all_announced(sale).await;
    }
    until("the money has gone back", async || stripe.money_of(&order).await == [1999; 2]).await;
    assert_eq!(app.recipients_of("Called off").await, ["buyer-1", "buyer-2", "buyer-3"]);
    assert_eq!(
        (app.recipients_of("Starting soon").await.len(), app.orders(&raffle).await.len()),
        (0, 0)
    );
}

#[tokio::test]
async fn a_purchase_that_is_still_queued_is_rejected_and_its_buyer_told_why() {
    let app = Setup::servers().start().await;
    let sale = app.sale(json!({})).await;
    app.manage(&sale, "call-off", json!({ "message": WHY })).await.expect(202);
    app.add_orders(&sale, 1..2).await;
    let order = app.orders(&sale).await.remove(0);
    assert_eq!(json!([order["status"], order["reason"]]), json!(["rejected", "called_off"]));
    assert!(app.mailbox.titled("Called off").await["Text"].as_str().unwrap().contains(WHY));
}
