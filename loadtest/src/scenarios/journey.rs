//! A buyer with an account signs in, looks, gets a pass, buys, polls and pays.

use std::{sync::Arc, time::Instant};

use http::{HeaderValue, StatusCode, Uri};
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
    connection::Call,
    crowd::{Lane, Visit},
    shop::bearer,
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

    fn with_credentials(&self, path: &'static str, number: usize) -> Call {
        let email = format!("loadtest-{:x}-{number}@example.com", self.run);
        Call::post(
            Uri::from_static(path),
            json!({ "email": email, "password": self.password }).to_string(),
        )
    }

    /// As the shop's checkout would if its key is known, or else in the sandbox, or else by hand.
    fn payment(&self, order: &Value, payment_url: Option<&str>) -> anyhow::Result<Call> {
        let (sale_id, order_id) = (text(order, "sale_id")?, text(order, "id")?);
        if let Some(key) = &self.payment_key {
            let (id, now_secs) = (format!("loadtest-{order_id}"), clock::now_ms() / 1000);
            let report = json!({
                "type": "payment.succeeded", "payment_id": id, "sale_id": sale_id, "order_id": order_id,
                "amount": order["amount"], "currency": order["currency"],
            });
            let signature = key.sign(&id, now_secs, &report.to_string());
            return Ok(Call::post(
                Uri::from_static("/api/v1/payments/callback"),
                report.to_string(),
            )
            .header(HEADER_WEBHOOK_SIGNATURE, signature.try_into()?)
            .header(HEADER_WEBHOOK_TIMESTAMP, HeaderValue::from(now_secs))
            .header(HEADER_WEBHOOK_ID, id.try_into()?));
        }
        match payment_url.map(Url::parse).transpose()? {
            Some(url) if url.path().starts_with("/sandbox/") => {
                Ok(Call::post(url[Position::BeforePath..].parse()?, ""))
            }
            _ => {
                let path = format!("/api/v1/admin/sales/{sale_id}/orders/{order_id}/mark-paid");
                Ok(Call::post(path.parse()?, "{}").by(&bearer(self.api.token())?))
            }
        }
    }
}

impl Visit for Registration {
    async fn visit(&self, lane: &mut Lane, number: usize, _: Instant) -> anyhow::Result<()> {
        let call = self.0.with_credentials("/api/v1/accounts", number);
        let account = lane.step("a registration", call, StatusCode::CREATED).await?;
        self.0.account_ids.lock().push(text(&account, "id")?.to_owned());
        Ok(())
    }
}

impl Visit for Journey {
    async fn visit(&self, lane: &mut Lane, number: usize, due: Instant) -> anyhow::Result<()> {
        let sale = &self.sales[number % self.sales.len()];
        let sign_in = self.with_credentials("/api/v1/sessions", number);
        let session =
            &bearer(text(&lane.step("sign in", sign_in, StatusCode::CREATED).await?, "token")?)?;
        lane.step("look", Call::get(sale.sale.clone()), StatusCode::OK).await?;
        let pass = lane
            .step("pass", Call::post(sale.passes.clone(), "{}").by(session), StatusCode::CREATED)
            .await?;

        let (purchase, bought_at) = (json!({ "pass": pass["pass"] }).to_string(), Instant::now());
        let answer =
            lane.send(|| Call::post(sale.orders.clone(), purchase.clone()).by(session)).await?;
        if lane.tally.lock().purchase(&answer, bought_at)? {
            let order: Value = serde_json::from_slice(answer.body())?;
            let order_id = text(&order, "id")?;
            await_final_status(lane, &sale.poll(order_id)?.by(session), bought_at).await?;
            let checkout = Call::post(format!("{}/{order_id}/payment", sale.orders).parse()?, "{}");
            let way = lane.step("checkout", checkout.by(session), StatusCode::OK).await?;
            lane.step("pay", self.payment(&order, way["payment_url"].as_str())?, StatusCode::OK)
                .await?;
        }
        lane.tally.lock().time("whole journey", due.elapsed());
        Ok(())
    }
}
