//! Simulated buyers, who share a fixed number of connections.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use anyhow::{Context, bail, ensure};
use bytes::Bytes;
use hdrhistogram::Histogram;
use http::StatusCode;
use indicatif::ProgressBar;
use jsonwebtoken::{EncodingKey, Header};
use serde::Deserialize;
use serde_json::json;

use crate::connection::Connection;

const TRIES: usize = 50;
const RETRY_AFTER: Duration = Duration::from_millis(100);

/// One connection, and the buyers who take turns on it.
pub struct Lane {
    connection: Connection,
    /// Each buyer's `Authorization` header and purchase.
    buyers: Vec<(String, Bytes)>,
}

pub struct Tally {
    pub accepted: u64,
    /// By error code.
    pub refused: BTreeMap<String, u64>,
    pub retries: u64,
    /// From a buyer's first try to the final answer, in microseconds.
    pub latency: Histogram<u64>,
}

#[derive(Deserialize)]
struct Problem {
    code: String,
}

impl Tally {
    pub fn new() -> anyhow::Result<Self> {
        Ok(Self { accepted: 0, refused: BTreeMap::new(), retries: 0, latency: Histogram::new(3)? })
    }

    pub fn merge(&mut self, other: Self) -> anyhow::Result<()> {
        self.accepted += other.accepted;
        self.retries += other.retries;
        for (code, count) in other.refused {
            *self.refused.entry(code).or_default() += count;
        }
        Ok(self.latency.add(other.latency)?)
    }
}

/// What it takes to sign buyers in as the shop would.
pub struct Shop {
    pub jwt_secret: String,
    pub issuer: Option<String>,
    pub audience: Option<String>,
}

impl Shop {
    pub(crate) fn bearer(
        &self,
        sale_id: &str,
        number: usize,
        expires_secs: i64,
    ) -> anyhow::Result<String> {
        let mut claims = json!({
            "sub": format!("loadtest-{sale_id}-{number}"),
            "email": format!("buyer-{number}@example.com"),
            "exp": expires_secs,
        });
        for (name, value) in [("iss", &self.issuer), ("aud", &self.audience)] {
            if let Some(value) = value {
                claims[name] = json!(value);
            }
        }
        let key = EncodingKey::from_secret(self.jwt_secret.as_bytes())?;
        Ok(format!("Bearer {}", jsonwebtoken::encode(&Header::default(), &claims, &key)?))
    }
}

impl Lane {
    pub async fn fetch_passes(
        base_url: String,
        sale_id: String,
        bearers: Vec<String>,
        progress: ProgressBar,
    ) -> anyhow::Result<Self> {
        let mut lane = Self { connection: Connection::open(&base_url).await?, buyers: Vec::new() };
        let path = format!("/api/v1/sales/{sale_id}/passes");
        for bearer in bearers {
            let (status, body, _) =
                post_patiently(&mut lane.connection, &path, &bearer, "{}".into()).await?;
            let answer: serde_json::Value =
                serde_json::from_slice(&body).context("reading a pass")?;
            ensure!(status == StatusCode::CREATED, "a pass was refused: {}", answer["detail"]);
            lane.buyers.push((bearer, json!({ "pass": answer["pass"] }).to_string().into()));
            progress.inc(1);
        }
        Ok(lane)
    }

    pub async fn buy(mut self, sale_id: String, progress: ProgressBar) -> anyhow::Result<Tally> {
        let (path, mut tally) = (format!("/api/v1/sales/{sale_id}/orders"), Tally::new()?);
        for (bearer, purchase) in self.buyers {
            let started = Instant::now();
            let (status, body, retries) =
                post_patiently(&mut self.connection, &path, &bearer, purchase).await?;
            tally.latency.record(started.elapsed().as_micros() as u64)?;
            tally.retries += retries;
            if status.is_success() {
                tally.accepted += 1;
            } else {
                let problem: Problem =
                    serde_json::from_slice(&body).context("reading a refusal")?;
                *tally.refused.entry(problem.code).or_default() += 1;
            }
            progress.inc(1);
        }
        Ok(tally)
    }
}

/// Sends again what the API says is safe to send again, and counts how often.
async fn post_patiently(
    connection: &mut Connection,
    path: &str,
    bearer: &str,
    body: Bytes,
) -> anyhow::Result<(StatusCode, Bytes, u64)> {
    let mut failure = String::new();
    for retries in 0..TRIES as u64 {
        failure = match connection.post(path, bearer, body.clone()).await {
            Ok((status, _)) if matches!(status.as_u16(), 429 | 503) => status.to_string(),
            Ok((status, answer)) => return Ok((status, answer, retries)),
            Err(error) => error.to_string(),
        };
        tokio::time::sleep(RETRY_AFTER).await;
    }
    bail!("a request failed {TRIES} times: {failure}")
}
