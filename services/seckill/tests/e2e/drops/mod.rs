//! Drops and events, from the announcement to the parcel and the door.

mod call_off;
mod campaigns;
mod commands;
mod door;
mod exchange;
mod messages;
mod parcels;
mod presale;
mod variants;

use std::collections::HashMap;

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{App, Client, Reply, Sale, after_work, time_in};

/// The sizes 42 and 43, at 19.99.
pub fn sizes(stock: [usize; 2]) -> Value {
    json!([{ "name": "42", "price": 1999, "stock": stock[0] }, { "name": "43", "price": 1999, "stock": stock[1] }])
}

/// Up to four tickets for each buyer, with a name on each.
fn concert() -> Value {
    json!({
        "codes": "generated", "max_quantity": 4, "time_zone": "Europe/Berlin",
        "event": { "starts_at": "2040-06-01T18:00:00Z", "venue": "Hall 1, Dresden" },
        "checkout": { "questions": [{ "key": "guest", "label": "Name", "required": true, "per_unit": true }] },
    })
}

/// A row of a packing list, with a tracking number in its last cell.
pub fn with_tracking(row: &str, number: &str) -> String {
    format!("{}{number}", row.strip_suffix("\"\"").unwrap())
}

impl Client {
    pub async fn buy_with(&self, sale: &Sale, mut wish: Value) -> Reply {
        wish["pass"] = self.pass(sale).await;
        self.order(sale, wish).await
    }

    pub async fn win_with(&self, sale: &Sale, wish: Value) -> Value {
        self.settled(sale, &self.buy_with(sale, wish).await.expect(202)).await
    }

    async fn win_size(&self, sale: &Sale, index: usize) -> Value {
        self.win_with(sale, json!({ "variant_id": sale.variant(index) })).await
    }

    async fn remind(&self, sale: &Sale, method: Method) -> Reply {
        self.call(method, &format!("{}/reminder", sale.path), None).await
    }
}

impl App {
    pub async fn manage(&self, sale: &Sale, action: &str, body: Value) -> Reply {
        self.admin.post(&format!("{}/{action}", sale.admin_path), &body).await
    }

    async fn sale_in(&self, seconds: i64, mut terms: Value) -> Sale {
        (terms["starts_at"], terms["ends_at"]) =
            (json!(time_in(seconds)), json!(time_in(seconds + 3600)));
        self.sale(terms).await
    }

    async fn mailings(&self, sale: &Sale) -> Vec<Value> {
        let list = self.admin.get(&format!("{}/messages", sale.admin_path)).await.expect(200);
        list["items"].as_array().unwrap().clone()
    }

    /// Waits for the sale's messages, its reminder and its call-off, and for their mails.
    pub async fn all_announced(&self, sale: &Sale) -> Vec<Value> {
        let list = async || self.mailings(sale).await;
        let finished = async || {
            Some(list().await).filter(|all| all.iter().all(|each| each["finished"] == true))
        };
        let all = after_work("all is announced", list, finished).await;
        self.all_delivered().await;
        all
    }

    /// Sorted, without `@example.com`.
    pub async fn recipients_of(&self, subject: &str) -> Vec<String> {
        let mut mails = self.mailbox.all().await;
        mails.retain(|mail| mail["Subject"].as_str().unwrap().starts_with(subject));
        let name =
            |mail: &Value| mail["To"][0]["Address"].as_str().unwrap().replace("@example.com", "");
        let mut names: Vec<_> = mails.iter().map(name).collect();
        names.sort();
        names
    }

    async fn column(&self, sale: &Sale, file: &str, name: &str) -> Vec<String> {
        let text = self.admin.get(&format!("{}/{file}", sale.admin_path)).await.text;
        let rows =
            csv::Reader::from_reader(text.as_bytes()).into_deserialize::<HashMap<String, String>>();
        rows.map(|row| row.unwrap()[name].trim().to_owned()).collect()
    }

    async fn operator(&self, new: Value) -> Client {
        let added = self.admin.post("/admin/operators", &new).await.expect(201);
        self.admin.with_token(added["token"].as_str().unwrap())
    }

    /// A paid order in a [`concert`].
    async fn tickets_for(&self, sale: &Sale, buyer: usize, guests: &[&str]) -> Value {
        let order = self.buyer(buyer).win_with(sale, json!({ "quantity": guests.len() })).await;
        let details = json!({ "answers": { "guest": guests } });
        self.buyer(buyer).give_details(sale, &order, &details).await.expect(200);
        self.pay(&format!("{}-{buyer}", sale.id), &order).await;
        self.details(sale, &order).await
    }
}
