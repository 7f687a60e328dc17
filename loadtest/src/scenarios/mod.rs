//! What each visitor does.

mod journey;
mod purchases;

use std::time::Instant;

use http::Uri;
pub use journey::Journey;
pub use purchases::{Opening, Passes, Purchases};

use crate::{
    connection::Call,
    crowd::{Lane, Visit},
};

#[derive(Clone)]
pub struct SalePaths {
    pub sale: Uri,
    pub passes: Uri,
    pub orders: Uri,
}

impl SalePaths {
    pub fn of(sale_id: &str) -> anyhow::Result<Self> {
        let path = |rest| format!("/api/v1/sales/{sale_id}{rest}").parse();
        Ok(Self { sale: path("")?, passes: path("/passes")?, orders: path("/orders")? })
    }

    pub fn poll(&self, order_id: &str) -> anyhow::Result<Call> {
        Ok(Call::get(format!("{}/{order_id}?wait=30", self.orders).parse()?))
    }
}

pub struct Browse(pub Vec<SalePaths>);

impl Visit for Browse {
    async fn visit(&self, lane: &mut Lane, number: usize, due: Instant) -> anyhow::Result<()> {
        let answer = lane.send(|| Call::get(self.0[number % self.0.len()].sale.clone())).await?;
        lane.tally.lock().reading(answer, due)
    }
}
