//! Each visitor looks at a sale.

use std::time::Instant;

use super::paths::SalePaths;
use crate::{
    crowd::{Lane, Visit},
    message::Call,
};

pub struct Browse(pub Vec<SalePaths>);

impl Visit for Browse {
    async fn visit(&self, lane: &mut Lane, number: usize, due: Instant) -> anyhow::Result<()> {
        let answer = lane.send(Call::get(&self.0[number % self.0.len()].sale)).await?;
        lane.tally.lock().reading(answer, due)
    }
}
