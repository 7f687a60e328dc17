//! An order's life as its buyer and the checkout see it: pass, purchase, poll and payment.

use std::{
    sync::{Arc, OnceLock},
    time::Instant,
};

use http::StatusCode;
use seckill_api::{OrderView, Pass, PurchaseRequest};
use serde_json::{from_slice, to_string};

use super::{paths::SalePaths, payer::Payer, purchases::await_final_status};
use crate::{
    crowd::{Lane, Visit},
    message::Call,
};

pub struct Life {
    pub sales: Vec<SalePaths>,
    pub bearers: Vec<String>,
    pub payer: Payer,
}

impl Life {
    fn sale(&self, number: usize) -> &SalePaths {
        &self.sales[number % self.sales.len()]
    }

    /// `None` for a buyer who is refused.
    async fn buy(
        &self,
        lane: &mut Lane,
        number: usize,
        due: Instant,
    ) -> anyhow::Result<Option<OrderView>> {
        let (sale, bearer) = (self.sale(number), &self.bearers[number]);
        let pass = lane
            .expect("pass", Call::post(&sale.passes, "{}").by(bearer), StatusCode::CREATED)
            .await?;
        let Pass { pass, .. } = from_slice(&pass.body)?;
        let purchase = to_string(&PurchaseRequest { pass, ..Default::default() })?;
        let answer = lane.send(Call::post(&sale.orders, &purchase).by(bearer)).await?;
        let is_accepted = lane.tally.lock().purchase(&answer, due)?;
        Ok(is_accepted.then(|| from_slice(&answer.body)).transpose()?)
    }
}

impl Visit for Life {
    async fn visit(&self, lane: &mut Lane, number: usize, due: Instant) -> anyhow::Result<()> {
        let Some(order) = self.buy(lane, number, due).await? else { return Ok(()) };
        let poll = self.sale(number).poll(&order.id.to_string());
        await_final_status(lane, &poll, &self.bearers[number], due).await?;
        self.payer.pay(lane, &order, None).await
    }
}

/// Only the payments, for orders that are made before the clock starts.
pub struct Payments {
    life: Life,
    orders: Vec<OnceLock<OrderView>>,
}

pub struct Ordering(Arc<Payments>);

impl Payments {
    pub fn new(life: Life) -> Arc<Self> {
        Arc::new(Self { orders: vec![OnceLock::new(); life.bearers.len()], life })
    }

    pub fn ordering(self: &Arc<Self>) -> Arc<Ordering> {
        Arc::new(Ordering(self.clone()))
    }
}

impl Visit for Ordering {
    async fn visit(&self, lane: &mut Lane, number: usize, due: Instant) -> anyhow::Result<()> {
        if let Some(order) = self.0.life.buy(lane, number, due).await? {
            self.0.orders[number].get_or_init(|| order);
        }
        Ok(())
    }
}

impl Visit for Payments {
    async fn visit(&self, lane: &mut Lane, number: usize, _: Instant) -> anyhow::Result<()> {
        let Some(order) = self.orders[number].get() else { return Ok(()) };
        self.life.payer.pay(lane, order, None).await
    }
}
