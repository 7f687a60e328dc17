//! Numbered visitors, who share a fixed number of connections.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::{Duration, Instant},
};

use anyhow::{bail, ensure};

use futures_util::{StreamExt, TryStreamExt, stream};
use http::StatusCode;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;
use tokio::task::JoinSet;

use crate::{
    connection::{Connection, Target},
    message::{Answer, Call},
    tally::SharedTally,
};

const TRIES: u32 = 30;
const RETRY_AFTER: Duration = Duration::from_millis(100);
const CONNECT_AT_ONCE: usize = 256;

pub trait Visit: Send + Sync + 'static {
    /// Latencies count from `due`.
    fn visit(
        &self,
        lane: &mut Lane,
        number: usize,
        due: Instant,
    ) -> impl Future<Output = anyhow::Result<()>> + Send;
}

pub struct Lane {
    connection: Connection,
    pub tally: SharedTally,
}

impl Lane {
    /// Sends again what the API says is safe to send again, and counts why.
    pub async fn send(&mut self, call: Call<'_>) -> anyhow::Result<Answer> {
        let mut failure = String::new();
        for tried in 1..=TRIES {
            let cause;
            (cause, failure) = match self.connection.send(&call).await {
                Ok(answer) if matches!(answer.status.as_u16(), 429 | 502..=504) => {
                    (answer.status.as_str().to_owned(), answer.text())
                }
                Ok(answer) => return Ok(answer),
                Err(error) => ("no answer".to_owned(), format!("{error:#}")),
            };
            *self.tally.lock().retries.entry(cause).or_default() += 1;
            tokio::time::sleep(RETRY_AFTER * tried).await;
        }
        bail!("a request failed {TRIES} times: {failure}")
    }

    /// A step that must be answered with `status`. Gives the JSON, if the answer is that.
    pub async fn step(
        &mut self,
        name: &'static str,
        call: Call<'_>,
        status: StatusCode,
    ) -> anyhow::Result<Value> {
        Ok(self.expect(name, call, status).await?.json())
    }

    /// Like [`Self::step`], for an answer that need not be read.
    pub async fn expect(
        &mut self,
        name: &'static str,
        call: Call<'_>,
        status: StatusCode,
    ) -> anyhow::Result<Answer> {
        let started = Instant::now();
        let answer = self.send(call).await?;
        self.tally.lock().time(name, started.elapsed());
        ensure!(answer.status == status, "{name} was answered with {}", answer.text());
        Ok(answer)
    }
}

pub struct Crowd(Vec<Connection>);

impl Crowd {
    /// Spread evenly over the targets.
    pub async fn connect(targets: &[Arc<Target>], connections: usize) -> anyhow::Result<Self> {
        let opening: Vec<_> =
            targets.iter().cycle().take(connections).cloned().map(Connection::open).collect();
        Ok(Self(stream::iter(opening).buffered(CONNECT_AT_ONCE).try_collect().await?))
    }

    pub fn into_lanes(self, tally: &SharedTally) -> impl Iterator<Item = Lane> {
        self.0.into_iter().map(|connection| Lane { connection, tally: tally.clone() })
    }

    /// Without a `rate`, each connection sends as soon as it has its answer. With one, every visitor
    /// is due at a set time, so a server that stalls is charged for all whom it kept waiting.
    pub async fn drive(
        &mut self,
        visit: Arc<impl Visit>,
        Wave { label, visitors, rate }: Wave,
        tally: &SharedTally,
    ) -> anyhow::Result<()> {
        let style =
            ProgressStyle::with_template("{msg:16} {bar:40} {human_pos}/{human_len} {per_sec:0}")?;
        let progress = ProgressBar::new(visitors as u64).with_style(style).with_message(label);
        let (next, started, mut lanes) =
            (Arc::new(AtomicUsize::new(0)), Instant::now(), JoinSet::new());
        for mut lane in Self(std::mem::take(&mut self.0)).into_lanes(tally) {
            let (visit, next, progress) = (visit.clone(), next.clone(), progress.clone());
            lanes.spawn(async move {
                loop {
                    let number = next.fetch_add(1, Ordering::Relaxed);
                    if number >= visitors {
                        return anyhow::Ok(lane.connection);
                    }
                    let now = Instant::now();
                    let due = rate.map_or(now, |rate| {
                        started + Duration::from_secs_f64(number as f64 / rate)
                    });
                    if due > now {
                        tokio::time::sleep_until(due.into()).await;
                    }
                    visit.visit(&mut lane, number, due).await?;
                    progress.inc(1);
                }
            });
        }
        while let Some(lane) = lanes.join_next().await {
            self.0.push(lane??);
        }
        progress.finish_and_clear();
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub struct Wave {
    /// For the progress bar, which shows only on a terminal.
    pub label: &'static str,
    pub visitors: usize,
    /// Visitors a second.
    pub rate: Option<f64>,
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Stall(parking_lot::Mutex<Vec<Instant>>);

    impl Visit for Stall {
        async fn visit(&self, _: &mut Lane, _: usize, due: Instant) -> anyhow::Result<()> {
            self.0.lock().push(due);
            tokio::time::sleep(Duration::from_millis(20)).await;
            Ok(())
        }
    }

    #[tokio::test]
    async fn at_a_fixed_rate_a_stall_does_not_put_off_when_visitors_are_due() {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let target = Target::new(&format!("http://{}", listener.local_addr().unwrap())).unwrap();
        let (stall, wave) = (
            Arc::new(Stall(Vec::new().into())),
            Wave { label: "", visitors: 3, rate: Some(1000.0) },
        );
        let mut crowd = Crowd::connect(&[target], 1).await.unwrap();
        crowd.drive(stall.clone(), wave, &SharedTally::default()).await.unwrap();
        let due = stall.0.lock();
        assert_eq!(due[2] - due[0], Duration::from_millis(2));
    }
}
