//! How many webhooks a shop gets at once, and whose turn it is.

use std::sync::{Arc, Mutex};

use axum::{Router, routing::post};
use seckill_proto::Delivery;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use crate::harness::{Setup, until};

/// It answers only as many requests as the test lets it.
struct SlowShop {
    url: String,
    arrived: Arc<Mutex<Vec<Value>>>,
    answers: Arc<Semaphore>,
}

impl SlowShop {
    async fn start() -> Self {
        let (arrived, answers) = (Arc::<Mutex<Vec<Value>>>::default(), Arc::new(Semaphore::new(0)));
        let (store, leave) = (arrived.clone(), answers.clone());
        let receive = async move |body: String| {
            store.lock().unwrap().push(serde_json::from_str(&body).unwrap());
            leave.acquire().await.unwrap().forget();
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, Router::new().route("/", post(receive))).into_future());
        Self { url, arrived, answers }
    }

    fn count(&self) -> usize {
        self.arrived.lock().unwrap().len()
    }
}

#[tokio::test]
async fn a_shop_that_keeps_up_gets_more_at_once_up_to_the_setting() {
    let shop = SlowShop::start().await;
    let app = Setup::standalone()
        .webhooks_to(&shop.url)
        .env("SECKILL_WEBHOOK_CONCURRENCY", "20")
        .start()
        .await;
    shop.answers.add_permits(40);
    app.crowd(&app.sale(json!({ "stock": 100, "send_mail": false })).await, 0..100).await;
    let service = app.service("notification");
    until("twenty are in flight", async || {
        shop.count() >= 60 && service.metric("webhook_waiting").await > 0.0
    })
    .await;
    assert_eq!(shop.count(), 60);
    shop.answers.add_permits(1_000);
    app.all_delivered().await;
}

#[tokio::test]
async fn a_payment_does_not_wait_behind_another_sales_backlog() {
    let shop = SlowShop::start().await;
    let app = Setup::standalone()
        .webhooks_to(&shop.url)
        .env("SECKILL_WEBHOOK_CONCURRENCY", "1")
        .start()
        .await;
    let terms = json!({ "stock": 600, "send_mail": false });
    let (large, small) = (app.sale(terms.clone()).await, app.sale(terms).await);
    app.crowd(&large, 0..600).await;
    app.pay("pay-1", &app.buyer(0).win(&small).await).await;
    let is_paid = |event: &Value| event["type"] == "order.paid";
    until("the payment is reported", async || {
        shop.answers.add_permits(1);
        shop.arrived.lock().unwrap().iter().any(is_paid)
    })
    .await;
    assert!(shop.count() < 300, "{}", shop.count());
}

#[tokio::test]
async fn a_send_that_hangs_keeps_only_its_own_delivery_from_the_next_turn() {
    let shop = SlowShop::start().await;
    let setup = Setup::servers().webhooks_to(&shop.url).env("SECKILL_WEBHOOK_CONCURRENCY", "2");
    let app = setup.start().await;
    app.add_orders(&app.sale(json!({ "stock": 50, "send_mail": false })).await, 1..51).await;
    let is_kept =
        |each: &Delivery| each.attempts == 0 && each.due_at_ms > Some(each.trying_since_ms);
    until("two are kept", async || app.count_deliveries(is_kept).await == 2).await;
    shop.answers.add_permits(1_000);
    app.all_delivered().await;
    let tries = app.count_deliveries(|each| each.attempts > 1).await + 50;
    assert_eq!(shop.count(), tries, "one was sent again while it was on its way");
}
