use futures_util::future::join_all;
use serde_json::json;

use super::figures;
use crate::harness::{Setup, count_outcomes, each, report};

in_every_mode!(
    refunds_that_race_never_exceed_the_payment,
    units_go_back_one_by_one_and_a_used_ticket_is_not_sold_again,
);

async fn refunds_that_race_never_exceed_the_payment(setup: Setup) {
    let app = setup.two_of_each().start().await;
    let sale = app.sale(json!({})).await;
    let order = app.pay("pay-1", &app.buyer(0).win(&sale).await).await;
    let path = format!("/admin{}/refund", sale.order_path(&order));
    let refund = async |number: usize, reference: String| {
        let request = json!({ "amount": 300, "reference": reference, "reason": "It was <late>" });
        app.admin.at(app.gateway(number)).post(&path, &request).await
    };
    join_all((0..6).map(|number| refund(number, "same".into()))).await;
    assert_eq!(app.details(&sale, &order).await["refunded_amount"], 300);

    let replies = join_all((0..12).map(|number| refund(number, number.to_string()))).await;
    assert_eq!(
        count_outcomes(&replies),
        [("200".into(), 5), ("refund_too_large".into(), 7)].into()
    );
    let partly = app.details(&sale, &order).await;
    assert_eq!(
        (&partly["status"], figures(&partly, ["refunded_amount", "refund_due"])),
        (&json!("paid"), [1800; 2])
    );
    assert_eq!(app.books(&sale).await, [9, 0, 1]);
    let mail = app.mailbox.titled("A part of your order is refunded").await;
    assert!(mail["HTML"].as_str().unwrap().contains("It was &#60;late&#62;"), "{mail}");

    let (code, output) = app
        .cli(&["orders", "refund", "--all-in", &sale.id, "--amount", "5", "--reference", "all"])
        .await;
    assert!(code == 1 && output.contains("1 orders were left out"), "{output}");

    let mut sent = report("refund", "pay-1", &order);
    (sent["amount"], sent["refund_id"]) = (json!(1000), json!("re-1"));
    for _ in 0..2 {
        assert_eq!(app.gateway(0).callback(&sent).await.expect(200)["refund_due"], 800);
    }
    app.act(&sale, &order, "refund", json!({})).await.expect(200);
    let whole = app.act(&sale, &order, "mark-refunded", json!({})).await.expect(200);
    assert_eq!(figures(&whole, ["refunded_amount", "refund_due"]), [1999, 0]);
    assert_eq!(app.books(&sale).await, [10, 0, 0]);
}

async fn units_go_back_one_by_one_and_a_used_ticket_is_not_sold_again(setup: Setup) {
    let app = setup.start().await;
    let sale = app.sale(json!({ "max_quantity": 3, "codes": "generated" })).await;
    let buyer = app.buyer(0);
    let order = buyer.order(&sale, json!({ "pass": buyer.pass(&sale).await, "quantity": 3 })).await;
    let order = app.pay("pay-1", &buyer.settled(&sale, &order.expect(202)).await).await;
    let codes = each(&order["codes"], "code");
    let redeem =
        async |code: &str| app.admin.post("/admin/codes/redeem", &json!({ "code": code })).await;
    redeem(&codes[2]).await.expect(200);

    let partly = app.act(&sale, &order, "refund", json!({ "quantity": 1 })).await.expect(200);
    assert_eq!(figures(&partly, ["quantity", "refunded_amount"]), [3, 1999]);
    assert_eq!(app.books(&sale).await, [8, 0, 2]);
    assert_eq!(redeem(&codes[1]).await.status, 409);
    app.act(&sale, &order, "refund", json!({ "quantity": 3 }))
        .await
        .expect_problem(409, "refund_too_large");

    assert_eq!(app.act(&sale, &order, "refund", json!({})).await.expect(200)["status"], "refunded");
    assert_eq!(app.books(&sale).await, [9, 0, 0]);
}
