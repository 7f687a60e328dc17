//! What the recording hands on to the tests, beside the data itself.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::harness::{App, Client, Receiver, Reply, Sale, Setup};

pub const FOLDER_FILES: [&str; 2] = ["seckill.db", "secrets.env"];

#[derive(Default, Deserialize, Serialize)]
pub struct Shop {
    /// By a name that says what each is there for.
    pub sales: BTreeMap<String, Value>,
    /// Of those who are not the shop's own numbered buyers.
    pub tokens: BTreeMap<String, String>,
    /// The order ids that the rush's buyers were told, in the order of their numbers.
    pub rush: Vec<String>,
    /// How many of those had been committed, and how many more were in the queue. The rest are
    /// only in Redis.
    pub committed: usize,
    pub queued: usize,
    /// From a mail.
    pub order_link: String,
    pub answers: Vec<Answer>,
}

/// What the release answered to a GET.
#[derive(Deserialize, Serialize)]
pub struct Answer {
    pub who: String,
    pub path: String,
    pub body: Value,
}

pub fn credentials() -> Value {
    json!({ "email": "Ann@example.com", "password": "correct horse battery" })
}

/// A standalone makes its own secret, and keeps it in its folder.
pub fn settings(setup: Setup, receiver: &Receiver) -> Setup {
    let setup = setup.webhooks_to(&receiver.url).env("SECKILL_PUBLIC_URL", "https://shop.example");
    setup.env_of("standalone", "SECKILL_SECRET", "")
}

pub async fn buy(buyer: &Client, sale: &Sale, variant: usize, quantity: i64) -> Reply {
    let (pass, variant) = (buyer.pass(sale).await, sale.variant(variant));
    buyer.order(sale, json!({ "pass": pass, "variant_id": variant, "quantity": quantity })).await
}

impl Shop {
    pub fn sale(&self, name: &str) -> Sale {
        Sale::from_json(self.sales[name].clone())
    }

    /// `who` is a buyer's number, or a name in `tokens`.
    pub fn client(&self, app: &App, who: &str) -> Client {
        match who.parse() {
            Ok(number) => app.buyer(number),
            Err(_) => app.gateway(0).with_token(&self.tokens[who]),
        }
    }

    /// JSON, or else text.
    pub async fn read(&self, app: &App, who: &str, path: &str) -> Value {
        let reply = self.client(app, who).get(path).await;
        assert_eq!(reply.status, 200, "{path}: {}", reply.text);
        if reply.json.is_null() { reply.text.into() } else { reply.json }
    }
}
