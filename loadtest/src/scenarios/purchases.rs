//! Buyers whom the shop has signed in.

use std::{
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use anyhow::Context;
use futures_util::future::try_join_all;
use http::StatusCode;
use seckill_platform::api_client::text;
use serde_json::{Value, json};
use tokio::sync::{Mutex, mpsc};

use super::paths::SalePaths;
use crate::{
    crowd::{Lane, Visit},
    message::Call,
    shop::Shop,
};

/// Polling every order would change the load, so only about so many are.
const ORDERS_POLLED: usize = 200;
const TOO_EARLY_PAUSE: Duration = Duration::from_millis(20);

/// Before the clock starts, each buyer gets a token and a pass.
pub struct Passes {
    shop: Shop,
    sales: Vec<SalePaths>,
    buyers: Vec<OnceLock<(String, String)>>,
}

impl Passes {
    pub fn new(shop: Shop, sales: Vec<SalePaths>, buyers: usize) -> Self {
        Self { shop, sales, buyers: vec![OnceLock::new(); buyers] }
    }

    fn sale(&self, number: usize) -> &SalePaths {
        &self.sales[number % self.sales.len()]
    }
}

fn purchase_with(pass: &Value) -> String {
    json!({ "pass": pass["pass"] }).to_string()
}

impl Visit for Passes {
    async fn visit(&self, lane: &mut Lane, number: usize, _: Instant) -> anyhow::Result<()> {
        let bearer = self.shop.token(number)?;
        let call = Call::post(&self.sale(number).passes, "{}").by(&bearer);
        let pass = lane.step("a pass", call, StatusCode::CREATED).await?;
        self.buyers[number].get_or_init(|| (bearer, purchase_with(&pass)));
        Ok(())
    }
}

/// A winner's path to poll and token, and when the purchase was due.
type Poll = (String, String, Instant);

/// Each buyer tries once.
pub struct Purchases {
    passes: Arc<Passes>,
    poll_every: usize,
    polls: mpsc::UnboundedSender<Poll>,
}

pub struct Polls(Mutex<mpsc::UnboundedReceiver<Poll>>);

impl Purchases {
    pub fn new(passes: Arc<Passes>, stock: usize) -> (Self, Polls) {
        let (polls, waiting) = mpsc::unbounded_channel();
        (Self { passes, poll_every: stock.div_ceil(ORDERS_POLLED), polls }, Polls(waiting.into()))
    }
}

impl Visit for Purchases {
    async fn visit(&self, lane: &mut Lane, number: usize, due: Instant) -> anyhow::Result<()> {
        let (bearer, purchase) = self.passes.buyers[number].get().context("a buyer has no pass")?;
        let sale = self.passes.sale(number);
        let answer = lane.send(Call::post(&sale.orders, purchase).by(bearer)).await?;
        if lane.tally.lock().purchase(&answer, due)? && rand::random_range(0..self.poll_every) == 0
        {
            let _ = self.polls.send((sale.poll(text(&answer.json(), "id")?), bearer.clone(), due));
        }
        Ok(())
    }
}

impl Polls {
    /// Ends once the purchases are dropped, and every order has its final status.
    pub async fn follow(self, lanes: impl Iterator<Item = Lane>) -> anyhow::Result<()> {
        let next = async || self.0.lock().await.recv().await;
        let poll = async |mut lane: Lane| {
            while let Some((path, token, due)) = next().await {
                await_final_status(&mut lane, &path, &token, due).await?;
            }
            anyhow::Ok(())
        };
        try_join_all(lanes.map(poll)).await.map(drop)
    }
}

#[derive(serde::Deserialize)]
struct Polled<'a> {
    status: &'a str,
}

pub(super) async fn await_final_status(
    lane: &mut Lane,
    path: &str,
    token: &str,
    due: Instant,
) -> anyhow::Result<()> {
    for _ in 0..10 {
        let answer = lane.send(Call::get(path).by(token)).await?;
        anyhow::ensure!(
            answer.status.is_success(),
            "a poll was refused: {}",
            answer.json()["detail"]
        );
        if serde_json::from_slice::<Polled>(&answer.body)?.status != "queued" {
            lane.tally.lock().time("final status", due.elapsed());
            return Ok(());
        }
    }
    anyhow::bail!("an order was still queued after five minutes")
}

/// At the opening second, each buyer fetches a pass and buys.
pub struct Opening {
    pub sales: Vec<SalePaths>,
    pub bearers: Vec<String>,
}

impl Visit for Opening {
    async fn visit(&self, lane: &mut Lane, number: usize, due: Instant) -> anyhow::Result<()> {
        let (sale, bearer) = (&self.sales[number % self.sales.len()], &self.bearers[number]);
        let pass = loop {
            let answer = lane.send(Call::post(&sale.passes, "{}").by(bearer)).await?;
            let pass = answer.json();
            // The gateway's clock may be a little behind ours.
            if pass["code"] != "not_started" {
                anyhow::ensure!(
                    answer.status.is_success(),
                    "a pass was refused: {}",
                    pass["detail"]
                );
                break purchase_with(&pass);
            }
            tokio::time::sleep(TOO_EARLY_PAUSE).await;
        };
        let answer = lane.send(Call::post(&sale.orders, &pass).by(bearer)).await?;
        lane.tally.lock().purchase(&answer, due).map(drop)
    }
}
