//! What each visitor does.

mod journey;
mod purchases;
mod room;

use std::time::Instant;

pub use journey::Journey;
pub use purchases::{Opening, Passes, Purchases};
pub use room::WaitingRoom;

use crate::{
    crowd::{Lane, Visit},
    message::Call,
};

#[derive(Clone)]
pub struct SalePaths {
    pub sale: String,
    pub passes: String,
    pub orders: String,
}

impl SalePaths {
    pub fn of(sale_id: &str) -> Self {
        let path = |rest| format!("/api/v1/sales/{sale_id}{rest}");
        Self { sale: path(""), passes: path("/passes"), orders: path("/orders") }
    }

    pub fn poll(&self, order_id: &str) -> String {
        format!("{}/{order_id}?wait=30", self.orders)
    }
}

pub struct Browse(pub Vec<SalePaths>);

impl Visit for Browse {
    async fn visit(&self, lane: &mut Lane, number: usize, due: Instant) -> anyhow::Result<()> {
        let answer = lane.send(Call::get(&self.0[number % self.0.len()].sale)).await?;
        lane.tally.lock().reading(answer, due)
    }
}
