//! Buyers take their places before the start, and then ask again when they are told to, until each
//! has bought or has heard that their size is gone.

use std::{
    cmp::Reverse,
    collections::BinaryHeap,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::{Duration, Instant},
};

use anyhow::Context;
use http::StatusCode;
use parking_lot::Mutex;
use serde_json::json;

use super::paths::SalePaths;
use crate::{
    crowd::{Lane, Visit},
    message::{Answer, Call},
};

const IDLE_PAUSE: Duration = Duration::from_millis(20);

pub struct WaitingRoom {
    sale: SalePaths,
    variant_ids: Vec<String>,
    bearers: Vec<String>,
    opens: Mutex<Instant>,
    /// When each buyer who still waits is to ask again.
    due: Mutex<BinaryHeap<Reverse<(Instant, usize)>>>,
    answered: AtomicUsize,
}

/// One visit for each buyer.
pub struct Arrivals(Arc<WaitingRoom>);

impl WaitingRoom {
    pub fn new(sale: SalePaths, variant_ids: Vec<String>, bearers: Vec<String>) -> Arc<Self> {
        let (opens, due, answered) = (Instant::now().into(), Mutex::default(), 0.into());
        Arc::new(Self { sale, variant_ids, bearers, opens, due, answered })
    }

    pub fn arrivals(self: &Arc<Self>) -> Arc<Arrivals> {
        Arc::new(Arrivals(self.clone()))
    }

    /// Everybody asks at once.
    pub fn open(&self) {
        let now = Instant::now();
        *self.opens.lock() = now;
        self.due.lock().extend((0..self.bearers.len()).map(|number| Reverse((now, number))));
    }

    fn variant_id(&self, number: usize) -> &str {
        &self.variant_ids[number % self.variant_ids.len()]
    }

    async fn ask(&self, lane: &mut Lane, number: usize) -> anyhow::Result<Answer> {
        let request = json!({ "variant_id": self.variant_id(number) }).to_string();
        lane.send(Call::post(&self.sale.passes, &request).by(&self.bearers[number])).await
    }

    async fn ask_again(&self, lane: &mut Lane, number: usize) -> anyhow::Result<()> {
        let asked = Instant::now();
        let mut answer = self.ask(lane, number).await?;
        if answer.status == StatusCode::ACCEPTED {
            lane.tally.lock().time("a position", asked.elapsed());
            let place = answer.json();
            let secs = place["retry_after_secs"].as_u64().context("a place has no time")?;
            self.due.lock().push(Reverse((Instant::now() + Duration::from_secs(secs), number)));
            return Ok(());
        }
        if answer.status == StatusCode::CREATED {
            let purchase =
                json!({ "pass": answer.json()["pass"], "variant_id": self.variant_id(number) });
            let purchase = purchase.to_string();
            answer = lane
                .send(Call::post(&self.sale.orders, &purchase).by(&self.bearers[number]))
                .await?;
        }
        lane.tally.lock().purchase(&answer, *self.opens.lock())?;
        self.answered.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    fn next_due(&self) -> Option<usize> {
        let mut due = self.due.lock();
        due.peek().filter(|Reverse((at, _))| *at <= Instant::now())?;
        due.pop().map(|Reverse((_, number))| number)
    }
}

impl Visit for Arrivals {
    async fn visit(&self, lane: &mut Lane, number: usize, _: Instant) -> anyhow::Result<()> {
        let answer = self.0.ask(lane, number).await?;
        anyhow::ensure!(answer.status == StatusCode::ACCEPTED, "no place: {}", answer.text());
        Ok(())
    }
}

/// A visit serves whoever is due, until one more buyer has had a final answer.
impl Visit for WaitingRoom {
    async fn visit(&self, lane: &mut Lane, number: usize, _: Instant) -> anyhow::Result<()> {
        while self.answered.load(Ordering::Relaxed) <= number {
            match self.next_due() {
                Some(buyer) => self.ask_again(lane, buyer).await?,
                None => tokio::time::sleep(IDLE_PAUSE).await,
            }
        }
        Ok(())
    }
}
