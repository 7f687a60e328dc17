//! A buyer with an account signs in, looks, gets a pass, buys, polls and pays.

use std::{sync::Arc, time::Instant};

use http::StatusCode;
use parking_lot::Mutex;
use seckill_platform::{
    api_client::{ApiClient, text},
    clock,
    signatures::{
        HEADER_WEBHOOK_ID, HEADER_WEBHOOK_SIGNATURE, HEADER_WEBHOOK_TIMESTAMP, SigningKey,
    },
};
use serde_json::{Value, json};
use url::{Position, Url};

use super::{SalePaths, purchases::await_final_status};
use crate::{
    crowd::{Lane, Visit},
    message::Call,
};

pub struct Journey {
    sales: Vec<SalePaths>,
    api: ApiClient,
    payment_key: Option<SigningKey>,
    /// Keeps one run's addresses apart from another's.
    run: u32,
    password: String,
    account_ids: Mutex<Vec<String>>,
}

/// Before the clock starts.
pub struct Registration(Arc<Journey>);

impl Journey {
    pub fn new(
        sales: Vec<SalePaths>,
        api: ApiClient,
        payment_key: Option<SigningKey>,
    ) -> Arc<Self> {
        let (run, password) = (rand::random(), format!("{:032x}", rand::random::<u128>()));
        Arc::new(Self { sales, api, payment_key, run, password, account_ids: Mutex::default() })
    }

    pub fn registration(self: &Arc<Self>) -> Arc<Registration> {
        Arc::new(Registration(self.clone()))
    }

    pub async fn erase_accounts(&self) -> anyhow::Result<()> {
        let account_ids = std::mem::take(&mut *self.account_ids.lock());
        for id in account_ids {
            self.api.post("/admin/buyers/erase", &json!({ "buyer": id })).await?;
        }
        Ok(())
    }

    fn credentials(&self, number: usize) -> String {
        let email = format!("loadtest-{:x}-{number}@example.com", self.run);
        json!({ "email": email, "password": self.password }).to_string()
    }

    /// As the shop's checkout would if its key is known, or else in the sandbox, or else by hand.
    async fn pay(
        &self,
        lane: &mut Lane,
        order: &Value,
        payment_url: Option<&str>,
    ) -> anyhow::Result<Value> {
        let (sale_id, order_id) = (text(order, "sale_id")?, text(order, "id")?);
        if let Some(key) = &self.payment_key {
            let (id, now_secs) = (format!("loadtest-{order_id}"), clock::now_ms() / 1000);
            let report = json!({
                "type": "payment.succeeded", "payment_id": id, "sale_id": sale_id, "order_id": order_id,
                "amount": order["amount"], "currency": order["currency"],
            });
            let (report, timestamp) = (report.to_string(), now_secs.to_string());
            let signature = key.sign(&id, now_secs, &report);
            let headers = &[
                (HEADER_WEBHOOK_ID, &*id),
                (HEADER_WEBHOOK_TIMESTAMP, &timestamp),
                (HEADER_WEBHOOK_SIGNATURE, &signature),
            ];
            let callback = Call { headers, ..Call::post("/api/v1/payments/callback", &report) };
            return lane.step("pay", callback, StatusCode::OK).await;
        }
        let sandbox = payment_url
            .map(Url::parse)
            .transpose()?
            .filter(|url| url.path().starts_with("/sandbox/"));
        let mark_paid = format!("/api/v1/admin/sales/{sale_id}/orders/{order_id}/mark-paid");
        let call = match &sandbox {
            Some(url) => Call::post(&url[Position::BeforePath..], ""),
            None => Call::post(&mark_paid, "{}").by(self.api.token()),
        };
        lane.step("pay", call, StatusCode::OK).await
    }
}

impl Visit for Registration {
    async fn visit(&self, lane: &mut Lane, number: usize, _: Instant) -> anyhow::Result<()> {
        let credentials = self.0.credentials(number);
        let call = Call::post("/api/v1/accounts", &credentials);
        let account = lane.step("a registration", call, StatusCode::CREATED).await?;
        self.0.account_ids.lock().push(text(&account, "id")?.to_owned());
        Ok(())
    }
}

impl Visit for Journey {
    async fn visit(&self, lane: &mut Lane, number: usize, due: Instant) -> anyhow::Result<()> {
        let sale = &self.sales[number % self.sales.len()];
        let signed_in = lane
            .step(
                "sign in",
                Call::post("/api/v1/sessions", &self.credentials(number)),
                StatusCode::CREATED,
            )
            .await?;
        let session = text(&signed_in, "token")?;
        lane.step("look", Call::get(&sale.sale), StatusCode::OK).await?;
        let pass = lane
            .step("pass", Call::post(&sale.passes, "{}").by(session), StatusCode::CREATED)
            .await?;

        let (purchase, bought_at) = (json!({ "pass": pass["pass"] }).to_string(), Instant::now());
        let answer = lane.send(Call::post(&sale.orders, &purchase).by(session)).await?;
        if lane.tally.lock().purchase(&answer, bought_at)? {
            let order = answer.json();
            let order_id = text(&order, "id")?;
            await_final_status(lane, &sale.poll(order_id), session, bought_at).await?;
            let checkout = format!("{}/{order_id}/payment", sale.orders);
            let way = lane
                .step("checkout", Call::post(&checkout, "{}").by(session), StatusCode::OK)
                .await?;
            self.pay(lane, &order, way["payment_url"].as_str()).await?;
        }
        lane.tally.lock().time("whole journey", due.elapsed());
        Ok(())
    }
}
