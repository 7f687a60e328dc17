//! A buyer with an account signs in, looks, gets a pass, buys, polls and pays.

use std::{sync::Arc, time::Instant};

use http::StatusCode;
use parking_lot::Mutex;
use seckill_api::{
    AccountView, Credentials, OrderView, Pass, PurchaseRequest, Session, WayToPay, Whom,
};
use serde_json::{from_value, to_string, to_value};

use super::{paths::SalePaths, payer::Payer, purchases::await_final_status};
use crate::{
    crowd::{Lane, Visit},
    message::Call,
};

pub struct Journey {
    sales: Vec<SalePaths>,
    payer: Payer,
    /// Keeps one run's addresses apart from another's.
    run: u32,
    password: String,
    account_ids: Mutex<Vec<String>>,
}

/// Before the clock starts.
pub struct Registration(Arc<Journey>);

impl Journey {
    pub fn new(sales: Vec<SalePaths>, payer: Payer) -> Arc<Self> {
        let (run, password) = (rand::random(), format!("{:032x}", rand::random::<u128>()));
        Arc::new(Self { sales, payer, run, password, account_ids: Mutex::default() })
    }

    pub fn registration(self: &Arc<Self>) -> Arc<Registration> {
        Arc::new(Registration(self.clone()))
    }

    pub async fn erase_accounts(&self) -> anyhow::Result<()> {
        let account_ids = std::mem::take(&mut *self.account_ids.lock());
        for id in account_ids {
            let whom = to_value(Whom { buyer: Some(id), email: None })?;
            self.payer.api.post("/admin/buyers/erase", &whom).await?;
        }
        Ok(())
    }

    fn credentials(&self, number: usize) -> serde_json::Result<String> {
        let email = format!("loadtest-{:x}-{number}@rehearsal.invalid", self.run);
        to_string(&Credentials { email, password: self.password.clone() })
    }
}

impl Visit for Registration {
    async fn visit(&self, lane: &mut Lane, number: usize, _: Instant) -> anyhow::Result<()> {
        let credentials = self.0.credentials(number)?;
        let call = Call::post("/api/v1/accounts", &credentials);
        let account = lane.step("a registration", call, StatusCode::CREATED).await?;
        self.0.account_ids.lock().push(from_value::<AccountView>(account)?.id);
        Ok(())
    }
}

impl Visit for Journey {
    async fn visit(&self, lane: &mut Lane, number: usize, due: Instant) -> anyhow::Result<()> {
        let sale = &self.sales[number % self.sales.len()];
        let credentials = self.credentials(number)?;
        let sign_in = Call::post("/api/v1/sessions", &credentials);
        let Session { token, .. } =
            from_value(lane.step("sign in", sign_in, StatusCode::CREATED).await?)?;
        let session = token.as_str();
        lane.step("look", Call::get(&sale.sale), StatusCode::OK).await?;
        let pass = lane
            .step("pass", Call::post(&sale.passes, "{}").by(session), StatusCode::CREATED)
            .await?;

        let Pass { pass, .. } = from_value(pass)?;
        let purchase = to_string(&PurchaseRequest { pass, ..Default::default() })?;
        let bought_at = Instant::now();
        let answer = lane.send(Call::post(&sale.orders, &purchase).by(session)).await?;
        if lane.tally.lock().purchase(&answer, bought_at)? {
            let order: OrderView = from_value(answer.json())?;
            let order_id = order.id.to_string();
            await_final_status(lane, &sale.poll(&order_id), session, bought_at).await?;
            let checkout = format!("{}/{order_id}/payment", sale.orders);
            let way = lane
                .step("checkout", Call::post(&checkout, "{}").by(session), StatusCode::OK)
                .await?;
            let WayToPay { payment_url, .. } = from_value(way)?;
            self.payer.pay(lane, &order, payment_url.as_deref()).await?;
        }
        lane.tally.lock().time("whole journey", due.elapsed());
        Ok(())
    }
}
