//! What the crowd has been told.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};

use hdrhistogram::Histogram;

use parking_lot::Mutex;
use serde::Deserialize;

use crate::message::Answer;

pub type SharedTally = Arc<Mutex<Tally>>;

/// Answers of one kind, and when the first and the last came.
#[derive(Clone, Copy, Default)]
pub struct Stream {
    pub count: u64,
    pub span: Option<(Instant, Instant)>,
}

impl Stream {
    pub fn add(&mut self, now: Instant) {
        self.count += 1;
        self.span = Some((self.span.map_or(now, |(first, _)| first), now));
    }
}

#[derive(Default)]
pub struct Tally {
    pub accepted: Stream,
    pub refused: Stream,
    pub read: Stream,
    pub paid: Stream,
    /// At the run's own receivers, like the next.
    pub webhooks: Stream,
    pub mails: Stream,
    /// By error code.
    pub refusals: BTreeMap<String, u64>,
    /// By status, or "no answer".
    pub retries: BTreeMap<String, u64>,
    /// In microseconds, by step.
    pub latencies: BTreeMap<&'static str, Histogram<u64>>,
    /// The first refusal or read, for a bare server to repeat.
    pub specimen: Option<Answer>,
}

#[derive(Deserialize)]
struct Problem<'a> {
    code: &'a str,
}

impl Tally {
    pub fn time(&mut self, step: &'static str, took: Duration) {
        if !self.latencies.contains_key(step) {
            self.latencies.extend(Histogram::new(3).map(|histogram| (step, histogram)));
        }
        if let Some(histogram) = self.latencies.get_mut(step) {
            // It grows as it needs to.
            let _ = histogram.record(took.as_micros() as u64);
        }
    }

    /// Says whether the purchase was accepted.
    pub fn purchase(&mut self, answer: &Answer, due: Instant) -> anyhow::Result<bool> {
        let now = Instant::now();
        if answer.status.is_success() {
            self.accepted.add(now);
            self.time("accepted", now - due);
            return Ok(true);
        }
        let problem = serde_json::from_slice::<Problem>(&answer.body).ok();
        let code = problem
            .with_context(|| format!("a purchase was answered with {}", answer.status))?
            .code;
        match self.refusals.get_mut(code) {
            Some(count) => *count += 1,
            None => _ = self.refusals.insert(code.to_owned(), 1),
        }
        self.refused.add(now);
        self.time("refused", now - due);
        self.specimen.get_or_insert_with(|| answer.clone());
        Ok(false)
    }

    pub fn reading(&mut self, answer: Answer, due: Instant) -> anyhow::Result<()> {
        ensure!(answer.status.is_success(), "reading the sale was answered with {}", answer.status);
        let now = Instant::now();
        self.read.add(now);
        self.time("read", now - due);
        self.specimen.get_or_insert(answer);
        Ok(())
    }
}
