use reqwest::Method;
use serde_json::json;

use crate::harness::{Client, Setup, StandIn};

#[tokio::test]
async fn a_phone_gets_the_mobile_page_and_a_link_that_is_used_late_still_pays() {
    let alipay = StandIn::alipay().await;
    let app = alipay.serve(Setup::standalone()).await;
    let item = json!({ "name": "球鞋 A&B=\"1/2\"" });
    let sale = app.sale(json!({ "item_id": null, "item": item, "currency": "CNY" })).await;
    let order = app.buyer(0).win(&sale).await;
    let request =
        app.buyer(0).request(Method::POST, &format!("{}/payment", sale.order_path(&order)));
    let way = Client::send(request.header("user-agent", "Mozilla/5.0 (iPhone) Mobile/15E148"))
        .await
        .expect(200);
    let link = way["payment_url"].as_str().unwrap();
    assert!(link.contains("method=alipay.trade.wap.pay"), "{link}");

    app.make_overdue(&sale).await;
    app.order_once(&sale, &order, |order| order["status"] == "expired").await;
    alipay.misbehave(json!({ "away": true })).await;
    alipay.pay(link).await.unwrap();
    app.order_once(&sale, &order, |order| order["status"] == "paid").await;
    assert_eq!(app.books(&sale).await, [9, 0, 1]);
}
