//! Cancelling, expiry, and units that come back.

use futures_util::future::join_all;
use seckill_platform::database::sql;
use serde_json::{Value, json};

use crate::harness::{App, Sale, Setup, each, time_in, until, winners};

in_every_mode!(
    twenty_cancels_raced_with_expiry_return_the_unit_once,
    a_short_hold_made_after_a_long_one_expires_first,
    a_cancel_or_a_restock_reopens_every_gateway_for_exactly_the_freed_units,
    a_buyer_who_cancels_can_buy_again_at_once,
    lowering_the_stock_in_mid_rush_never_oversells,
    nothing_expires_or_sells_while_a_sale_is_paused,
    a_hold_that_ran_during_an_outage_gets_a_grace_period,
    a_refund_restocks_unless_the_order_was_fulfilled,
);

fn millis(time: &Value) -> i64 {
    chrono::DateTime::parse_from_rfc3339(time.as_str().unwrap()).unwrap().timestamp_millis()
}

async fn twenty_cancels_raced_with_expiry_return_the_unit_once(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let (sale, buyer) = (
        app.sale(json!({ "stock": 2, "pay_within_secs": 1, "send_mail": false })).await,
        app.buyer(0),
    );
    for delay_ms in [0, 900, 1_050, 1_150, 1_400] {
        let order = buyer.win(&sale).await;
        let cancel = async |number: usize| {
            tokio::time::sleep(std::time::Duration::from_millis(delay_ms + number as u64 * 5))
                .await;
            buyer.at(app.gateway(number)).cancel(&sale, &order).await.status
        };
        let statuses = join_all((0..20).map(cancel)).await;
        let history = each(&app.details(&sale, &order).await["history"], "status");
        assert_eq!(history.len(), 2);
        assert_eq!(statuses, [if history[1] == "cancelled" { 200 } else { 409 }; 20]);
        assert_eq!(app.books(&sale).await, [2, 0, 0]);
    }
}

async fn a_short_hold_made_after_a_long_one_expires_first(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let sale = app.sale(json!({ "pay_within_secs": 3600 })).await;
    let long = app.buyer(0).win(&sale).await;
    app.edit(&sale, json!({ "pay_within_secs": 1 })).await.expect(200);

    // The promise is 2 s, by the server's own record. A stalled machine may miss it once. A sweep
    // that is too rare misses it for each hold that is made just after the one before has expired.
    let (mut buyers, mut on_time_in_a_row) = (1.., 0);
    until("two holds in a row expire on time", async || {
        let buyer = app.buyer(buyers.next().unwrap());
        let short = buyer.win(&sale).await;
        buyer.reaches(&sale, &short, "expired").await;
        let expiry = &app.details(&sale, &short).await["history"][1];
        assert_eq!([&expiry["action"], &expiry["actor"]], ["expire", "system"]);
        let late_by_ms = millis(&expiry["at"]) - millis(&short["pay_by"]);
        assert!(late_by_ms >= 0, "{expiry}");
        on_time_in_a_row = if late_by_ms <= 2_000 { on_time_in_a_row + 1 } else { 0 };
        on_time_in_a_row == 2
    })
    .await;
    assert_eq!(app.details(&sale, &long).await["status"], "unpaid");
    app.mailbox.titled("Your order has expired").await;
    assert_eq!(app.books(&sale).await, [9, 1, 0]);
}

async fn sells_exactly(app: &App, sale: &Sale, units: usize, first_buyer: usize) {
    for gateway in &app.gateways {
        until("it is open", async || gateway.get(&sale.path).await.json["remaining"] == units)
            .await;
    }
    let replies = app.crowd(sale, first_buyer..first_buyer + 30).await;
    assert_eq!(winners(&replies), units);
    assert_eq!(app.books(sale).await[0], 0);
}

async fn a_cancel_or_a_restock_reopens_every_gateway_for_exactly_the_freed_units(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let sale = app.sale(json!({ "stock": 4, "send_mail": false })).await;
    let order = app.buyer(0).win(&sale).await;
    sells_exactly(&app, &sale, 3, 100).await;

    // With no wait at all: the gate has followed by the time that the answer comes.
    app.buyer(1).cancel(&sale, &order).await.expect_problem(404, "not_found");
    app.buyer(0).cancel(&sale, &order).await.expect(200);
    app.buyer(1).buy(&sale).await.expect(202);
    app.buyer(2).buy(&sale).await.expect_problem(409, "sold_out");

    assert_eq!(app.set_stock(&sale, 9).await.expect(200)["stock"], 9);
    sells_exactly(&app, &sale, 5, 200).await;
    app.set_stock(&sale, 8).await.expect_problem(409, "below_sold");
    app.set_stock(&sale, -1).await.expect_problem(422, "invalid_request");
}

async fn a_buyer_who_cancels_can_buy_again_at_once(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let (sale, buyer) = (app.sale(json!({ "stock": 1, "send_mail": false })).await, app.buyer(0));
    let purchase = json!({ "pass": buyer.pass(&sale).await });
    for round in 0..10 {
        let order = buyer.at(app.gateway(round)).order(&sale, purchase.clone()).await.expect(202);
        // Perhaps while it is still queued.
        let cancelled = buyer.cancel(&sale, &order).await.expect(200);
        assert_eq!(cancelled["status"], "cancelled");
    }
    assert_eq!(app.books(&sale).await, [1, 0, 0]);
    assert_eq!(app.orders(&sale).await.len(), 10);
}

async fn lowering_the_stock_in_mid_rush_never_oversells(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let sale = app.sale(json!({ "stock": 5_000, "send_mail": false })).await;
    let lower = async {
        until("orders come in", async || app.audit(&sale).await["held"].as_i64() > Some(0)).await;
        let mut stock = app.audit(&sale).await["held"].as_i64().unwrap();
        while app.set_stock(&sale, stock).await.status != 200 {
            stock += 150;
        }
        stock
    };
    let (replies, stock) = tokio::join!(app.crowd(&sale, 0..2_000), lower);
    let [available, held, _] = app.books(&sale).await;
    assert_eq!((available + held, held), (stock, stock.min(2_000)));
    assert_eq!(app.orders(&sale).await.len(), winners(&replies));
}

async fn nothing_expires_or_sells_while_a_sale_is_paused(setup: Setup) {
    let app = setup.start().await;
    let (sale, witness, buyer) =
        (app.sale(json!({})).await, app.sale(json!({})).await, app.buyer(0));
    let (order, payer) = (buyer.win(&sale).await, app.buyer(1).win(&sale).await);
    let pass = app.buyer(2).pass(&sale).await;
    let switch = async |action: &str| {
        app.admin.post(&format!("{}/{action}", sale.admin_path), &json!({})).await.expect(200)
    };
    assert_eq!(switch("pause").await["state"], "paused");
    app.buyer(2).order(&sale, json!({ "pass": pass })).await.expect_problem(409, "paused");

    // Once a later hold of another sale has expired, the sweep has passed this one by.
    app.make_overdue(&sale).await;
    let later = buyer.win(&witness).await;
    app.make_overdue(&witness).await;
    buyer.reaches(&witness, &later, "expired").await;
    assert_eq!(app.books(&sale).await, [8, 2, 0]);
    assert_eq!(app.pay("pay-1", &payer).await["version"], 2);

    assert_eq!(switch("resume").await["state"], "open");
    buyer.reaches(&sale, &order, "expired").await;
    assert_eq!(switch("end").await["state"], "ended");
    app.buyer(2).order(&sale, json!({ "pass": pass })).await.expect_problem(409, "ended");
}

async fn a_hold_that_ran_during_an_outage_gets_a_grace_period(setup: Setup) {
    let mut app = setup.start().await;
    let (sale, buyer) = (app.sale(json!({})).await, app.buyer(0));
    let order = buyer.win(&sale).await;
    until("a heartbeat has come", async || {
        app.count(sql("SELECT beat_at_ms AS n FROM uptime")).await > 0
    })
    .await;
    app.process("gateway").stop().await;
    // As if all this had happened two minutes ago, and the deadline had passed since.
    app.execute(sql("UPDATE uptime SET beat_at_ms = beat_at_ms - 120000")).await;
    app.execute(sql(
        "UPDATE orders SET created_at_ms = created_at_ms - 125000, pay_by_ms = pay_by_ms - 960000",
    ))
    .await;
    app.execute(sql("UPDATE sales SET next_expiry_ms = 1")).await;
    let a_minute_after_the_outage = json!(time_in(60));
    app.process("gateway").start_again();

    until("it is extended", async || app.details(&sale, &order).await["version"] == 2).await;
    let graced = app.details(&sale, &order).await;
    assert_eq!([&graced["status"], &graced["history"][1]["actor"]], ["unpaid", "system"]);
    assert!(millis(&graced["pay_by"]) > millis(&a_minute_after_the_outage));

    let newer = app.sale(json!({ "pay_within_secs": 1 })).await;
    assert_eq!(buyer.reaches(&newer, &buyer.win(&newer).await, "expired").await["version"], 2);
    assert_eq!(app.pay("made-meanwhile", &order).await["status"], "paid");
}

async fn a_refund_restocks_unless_the_order_was_fulfilled(setup: Setup) {
    let app = setup.start().await;
    let (sale, buyer) = (app.sale(json!({})).await, app.buyer(0));
    for (fulfilled, restock, available) in
        [(false, None, 10), (true, Some(true), 10), (true, None, 9), (false, Some(false), 8)]
    {
        let order = buyer.win(&sale).await;
        app.act(&sale, &order, "refund", json!({})).await.expect_problem(409, "wrong_status");
        app.act(&sale, &order, "mark-paid", json!({})).await.expect(200);
        buyer.cancel(&sale, &order).await.expect_problem(409, "wrong_status");
        if fulfilled {
            app.act(&sale, &order, "fulfil", json!({})).await.expect(200);
        }
        for _ in 0..2 {
            app.act(&sale, &order, "refund", json!({ "restock": restock })).await.expect(200);
            assert_eq!(app.books(&sale).await, [available, 0, 0]);
        }
    }
}
