use chrono::Utc;
use serde_json::json;

use super::{details, figures, terms};
use crate::harness::{Setup, StandIn, each};

in_every_mode!(receipts_are_numbered_and_the_report_adds_them_up);

async fn receipts_are_numbered_and_the_report_adds_them_up(setup: Setup) {
    let setup =
        setup.env("SECKILL_SELLER_NAME", "North & Co").env("SECKILL_SELLER_TAX_ID", "DE123");
    let app = setup.env("SECKILL_PUBLIC_URL", "https://shop.example.com").start().await;
    let sale = app.sale(json!({ "checkout": terms() })).await;
    let (mut orders, first_day) = (Vec::new(), Utc::now().date_naive().to_string());
    for buyer in [0, 1].map(|number| app.buyer(number)) {
        let order = buyer.win(&sale).await;
        let (order, receipt) = (
            buyer.give_details(&sale, &order, &details("DE")).await.expect(200),
            format!("{}/receipt", sale.order_path(&order)),
        );
        assert_eq!(buyer.get(&receipt).await.status, 404);
        orders.push(app.pay(&format!("pay-{}", orders.len()), &order).await);
        let page = buyer.get(&receipt).await.text;
        for text in [
            &format!("{}-{}", sale.id, orders.len()),
            "North &#38; Co",
            "DE123",
            "=Änn &#60;b&#62;",
            "19% tax",
            "4.73",
            "29.62",
        ] {
            assert!(page.contains(text), "{text}: {page}");
        }
    }
    let mail = app.mailbox.titled("Payment received").await;
    let is_receipt = |word: &&str| word.contains("/receipt");
    let link = mail["Text"].as_str().unwrap().split_whitespace().find(is_receipt).unwrap();
    let path = link.replace("https://shop.example.com", "/");
    assert_eq!(app.gateway(0).get(&path).await.status, 200);
    assert_eq!(app.gateway(0).get(&format!("{path}0")).await.status, 404);

    app.act(&sale, &orders[0], "refund", json!({ "amount": 1481 })).await.expect(200);
    app.pay("pay-yen", &app.buyer(0).win(&app.sale(json!({ "currency": "JPY" })).await).await)
        .await;
    let report = app.cli_json(&["payments", "report", "--from", &first_day]).await["items"].take();
    // Midnight may have split a sale's row.
    let rows = report.as_array().unwrap().iter().filter(|row| row["currency"] == "USD");
    let names = ["orders", "revenue", "shipping", "tax", "refunds", "refunded_tax"];
    let sums = rows
        .map(|row| figures(row, names))
        .fold([0; 6], |sums, row| std::array::from_fn(|at| sums[at] + row[at]));
    assert_eq!(sums, [2, 5924, 980, 946, 1481, 237]);
    assert_eq!(each(&report, "currency")[0], "JPY");
    let sheet = app.cli(&["payments", "report", "--csv"]).await.1;
    assert!(sheet.contains(r#""14.81","2.37""#), "{sheet}");
    assert_eq!(app.admin.get("/admin/report?to=2001-01-01").await.expect(200)["items"], json!([]));
}

#[tokio::test]
async fn reconciling_finds_a_refund_that_nobody_was_told_of() {
    // Alipay has no list of refunds in which a job would find it first.
    let alipay = StandIn::alipay().await;
    let app = alipay.serve(Setup::standalone()).await;
    let sale = app.sale(json!({ "currency": "CNY" })).await;
    let order = alipay.sell(&app, &sale, 0).await;
    alipay.sell(&app, &sale, 1).await;
    alipay.misbehave(json!({ "lost_notifications": 1 })).await;
    alipay
        .dashboard(&format!("refund/{}?amount=1999", order["payments"][0]["id"].as_str().unwrap()))
        .await;

    let (code, output) = app.cli(&["payments", "reconcile"]).await;
    assert!(
        code == 1
            && output.contains("a refund of 19.99 CNY")
            && output.contains("Compared 2 orders"),
        "{output}"
    );
    assert_eq!(app.details(&sale, &order).await["status"], "paid");
    assert_eq!(app.cli(&["payments", "reconcile", &sale.id, "--repair"]).await.0, 0);
    assert_eq!(app.details(&sale, &order).await["status"], "refunded");
    assert_eq!(app.cli_json(&["payments", "reconcile"]).await["differences"], json!([]));
}
