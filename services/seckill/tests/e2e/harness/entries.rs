//! Waiting rooms, entries and uploaded lists, as their users reach them.

use reqwest::Method;
use serde_json::{Value, json};

use super::{App, Client, Reply, Sale, eventually, until};

impl Client {
    pub async fn ask_for_pass(&self, sale: &Sale, body: Value) -> Reply {
        self.post(&format!("{}/passes", sale.path), &body).await
    }

    /// `request` has the variant and the quantity, if they are needed.
    pub async fn enter_with(&self, sale: &Sale, mut request: Value) -> Reply {
        request["pass"] = self.pass(sale).await;
        self.post(&format!("{}/entries", sale.path), &request).await
    }

    pub async fn enter(&self, sale: &Sale) -> Reply {
        self.enter_with(sale, json!({})).await
    }

    pub async fn entry(&self, sale: &Sale) -> Value {
        self.get(&format!("{}/entries/current", sale.path)).await.expect(200)["entry"].take()
    }

    pub async fn withdraw(&self, sale: &Sale) -> Reply {
        self.call(Method::DELETE, &format!("{}/entries/current", sale.path), None).await
    }
}

impl App {
    /// `list` may go on with `/remove` or a query.
    pub async fn upload(&self, sale: &Sale, list: &str, file: &str) -> Reply {
        let request =
            self.admin.request(Method::POST, &format!("{}/lists/{list}", sale.admin_path));
        Client::send(request.body(file.to_owned())).await
    }

    /// Waits until every gateway knows of all that has been done to the sale.
    pub async fn spread(&self, sale: &Sale) {
        let mark = json!(rand::random_range(1_000_000..2_000_000));
        self.edit(sale, json!({ "variants": [{ "id": sale.variant(0), "list_price": mark }] }))
            .await
            .expect(200);
        for gateway in &self.gateways {
            let is_known =
                async || gateway.get(&sale.path).await.json["variants"][0]["list_price"] == mark;
            until("the gateway has the sale as it is", is_known).await;
        }
    }

    /// Ends a raffle, and gives the sale once it is drawn.
    pub async fn draw(&self, sale: &Sale) -> Value {
        self.admin.post(&format!("{}/end", sale.admin_path), &json!({})).await.expect(200);
        self.drawn(sale).await
    }

    pub async fn drawn(&self, sale: &Sale) -> Value {
        eventually("the raffle is drawn", async || {
            Some(self.gateway(0).get(&sale.path).await.expect(200))
                .filter(|sale| !sale["raffle"]["drawn_at"].is_null())
        })
        .await
    }
}
