//! Runs `examples/shop/shop.py`, and so checks our signatures against the official library's.

use chrono::Utc;
use reqwest::{Method, Url};
use seckill_platform::signatures::SigningKey;
use serde_json::{Value, json};

use crate::harness::{App, Client, JWT_SECRET, Process, Reply, Sale, Setup, free_port, python};

const SECRETS: [(&str, &str); 2] = [
    ("SECKILL_PAYMENT_SECRET", "whsec_dGhlLWV4YW1wbGUtc2hvcHMtcGF5bWVudC1zZWNyZXQ="),
    ("SECKILL_WEBHOOK_SECRET", "whsec_dGhlLWV4YW1wbGUtc2hvcHMtd2ViaG9vay1zZWNyZXQ="),
];

struct Shop {
    process: Process,
    client: Client,
}

async fn start(setup: Setup) -> (App, Shop) {
    let port = free_port();
    let client = Client::new(port);
    let setup = SECRETS.iter().fold(setup, |setup, (name, value)| setup.env(name, value));
    let app = setup
        .env("SECKILL_CHECKOUT_URL", &format!("{}/checkout", client.url))
        .env("SECKILL_WEBHOOK_URL", &format!("{}/webhooks", client.url))
        .start()
        .await;

    let mut command = python("examples/shop/shop.py");
    command.envs(SECRETS).envs([
        ("SECKILL_URL", &*app.admin.url),
        ("SECKILL_BUYER_JWT_SECRET", JWT_SECRET),
        ("SHOP_ADDR", &format!("127.0.0.1:{port}")),
    ]);
    let mut process = Process::spawn(command);
    process.listens_on(port).await;
    (app, Shop { process, client })
}

impl Shop {
    /// Signs in at the shop and buys. Gives the order's id and its link to the checkout.
    async fn win(&self, app: &App, sale: &Sale) -> (String, Url) {
        let buyer = app.gateway(0).with_token(&self.client.get("//token?user=ada").await.text);
        let order = buyer.win(sale).await;
        let payment = buyer.post(&format!("{}/payment", sale.order_path(&order)), &json!({})).await;
        let link = payment.expect(200)["payment_url"].as_str().unwrap().parse().unwrap();
        (order["id"].as_str().unwrap().to_owned(), link)
    }

    async fn open(&self, method: Method, link: &Url) -> Reply {
        let path = link.as_str().strip_prefix(&self.client.url).unwrap();
        Client::send(self.client.request(method, &format!("/{path}"))).await
    }

    async fn pay(&self, link: &Url) {
        let page = self.open(Method::POST, link).await.text;
        assert!(page.contains("Your order is paid."), "{page}");
    }

    async fn refuses(&self, link: &Url, reason: &str) {
        for method in [Method::GET, Method::POST] {
            let reply = self.open(method, link).await;
            assert!(reply.status == 400 && reply.text.contains(reason), "{link}: {}", reply.text);
        }
    }

    async fn receives(&self, event: &str, order_id: &str) {
        self.process.prints(&format!("received {event} for order {order_id}")).await;
    }

    fn paybacks(&self) -> usize {
        self.process.output().matches("paid back").count()
    }
}

fn with(link: &Url, field: &str, value: &str) -> Url {
    let (mut changed, others) =
        (link.clone(), link.query_pairs().filter(|(name, _)| name != field));
    changed.query_pairs_mut().clear().extend_pairs(others).append_pair(field, value);
    changed
}

/// The sale's one order has this status and payments in these states, and nothing is owed.
async fn assert_settled(app: &App, sale: &Sale, status: &str, payments: &[&str]) {
    let order = &app.orders(sale).await[0];
    let state = |payment: &Value| payment["state"].as_str().unwrap().to_owned();
    let mut states: Vec<_> = order["payments"].as_array().unwrap().iter().map(state).collect();
    states.sort();
    assert_eq!(states, payments, "{order}");
    assert_eq!((&order["status"], &order["refund_due"]), (&json!(status), &json!(0)));
}

#[tokio::test]
async fn an_order_is_bought_paid_and_refunded() {
    let (app, shop) = start(Setup::servers()).await;
    let sale = app.sale(json!({})).await;
    let (id, link) = shop.win(&app, &sale).await;
    shop.receives("order.created", &id).await;
    assert_eq!(app.orders(&sale).await[0]["email"], "ada@example.com");

    let page = shop.open(Method::GET, &link).await.text;
    assert!(page.contains(&format!("Order {id}: 1999 minor units of USD")), "{page}");
    assert_settled(&app, &sale, "unpaid", &[]).await;

    shop.pay(&link).await;
    shop.receives("order.paid", &id).await;
    assert_settled(&app, &sale, "paid", &["applied"]).await;

    let refund = format!("{}/orders/{id}/refund", sale.admin_path);
    app.admin.post(&refund, &json!({ "amount": 500 })).await.expect(200);
    shop.process.prints(": 500").await;
    app.admin.post(&refund, &json!({})).await.expect(200);
    shop.receives("order.refunded", &id).await;
    shop.process.prints(": 1499").await;
    app.order_once(&sale, &json!({ "id": id }), |order| order["refund_due"] == 0).await;
    assert_settled(&app, &sale, "refunded", &["refunded"]).await;
    assert_eq!(shop.paybacks(), 2);
    assert_eq!(app.books(&sale).await, [10, 0, 0]);
}

#[tokio::test]
async fn a_second_payment_is_paid_back() {
    let (app, shop) = start(Setup::standalone()).await;
    let sale = app.sale(json!({})).await;
    let (id, link) = shop.win(&app, &sale).await;
    shop.pay(&link).await;
    shop.pay(&link).await;

    shop.receives("order.refund_due", &id).await;
    assert_settled(&app, &sale, "paid", &["applied", "refunded"]).await;
    assert_eq!(shop.paybacks(), 1);
    assert_eq!(app.books(&sale).await, [9, 0, 1]);
}

#[tokio::test]
async fn forged_and_late_requests_are_refused() {
    let (app, shop) = start(Setup::standalone()).await;
    let sale = app.sale(json!({})).await;
    let (id, link) = shop.win(&app, &sale).await;
    for field in ["sale_id", "order_id", "amount", "currency", "pay_by", "signature"] {
        shop.refuses(&with(&link, field, "4000000000"), "signature is wrong").await;
    }
    let (key, pay_by) = (SigningKey::new(SECRETS[0].1).unwrap(), Utc::now().timestamp() - 1);
    let signature = key.sign(&id, pay_by, &format!("{}.1999.USD", sale.id));
    let late = with(&with(&link, "pay_by", &pay_by.to_string()), "signature", &signature);
    shop.refuses(&late, "the time to pay is over").await;
    assert_settled(&app, &sale, "unpaid", &[]).await;

    let webhook = shop.client.request(Method::POST, "//webhooks");
    let webhook = webhook
        .header("webhook-id", "forged")
        .header("webhook-timestamp", Utc::now().timestamp())
        .header("webhook-signature", "v1,Zm9yZ2Vk")
        .json(&json!({ "type": "order.paid", "data": { "id": "1" } }));
    let reply = Client::send(webhook).await;
    assert!(reply.status == 400 && reply.text.contains("No matching signature"), "{}", reply.text);
}
