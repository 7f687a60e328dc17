//! Waiting for a server that is away, and saying so without flooding the log.

use std::{
    fmt::Display,
    time::{Duration, Instant},
};

use backon::{BackoffBuilder, ExponentialBuilder};

const FIRST_DELAY: Duration = Duration::from_millis(50);
const LONGEST_DELAY: Duration = Duration::from_secs(1);
const REPORT_EVERY: Duration = Duration::from_secs(10);

/// Calls `attempt` until it succeeds, with jittered back-off.
pub async fn until_ok<T, E: Display, F: Future<Output = Result<T, E>>>(
    server: &'static str,
    mut attempt: impl FnMut() -> F,
) -> T {
    let mut outage = Outage::of(server);
    let mut delays = ExponentialBuilder::new()
        .with_min_delay(FIRST_DELAY)
        .with_max_delay(LONGEST_DELAY)
        .without_max_times()
        .with_jitter()
        .build();
    loop {
        if let Some(value) = outage.observe(attempt().await) {
            return value;
        }
        tokio::time::sleep(delays.next().unwrap_or(LONGEST_DELAY)).await;
    }
}

/// Repeats a job's step for ever, with a pause unless the step says that more is waiting.
pub async fn keep_working<E: Display, F: Future<Output = Result<bool, E>>>(
    job: &'static str,
    pause: Duration,
    mut step: impl FnMut() -> F,
) {
    let mut outage = Outage::of(job);
    loop {
        if outage.observe(step().await) != Some(true) {
            tokio::time::sleep(pause).await;
        }
    }
}

/// Logs a run of failures when it begins, now and then while it lasts, and when it ends.
pub struct Outage {
    server: &'static str,
    last_report: Option<Instant>,
}

impl Outage {
    pub const fn of(server: &'static str) -> Self {
        Self { server, last_report: None }
    }

    pub fn observe<T, E: Display>(&mut self, result: Result<T, E>) -> Option<T> {
        match &result {
            Ok(_) if self.last_report.take().is_some() => {
                tracing::info!("{} is available", self.server);
            }
            Err(error) if self.last_report.is_none_or(|at| at.elapsed() >= REPORT_EVERY) => {
                self.last_report = Some(Instant::now());
                tracing::warn!(error = format!("{error:#}"), "waiting for {}", self.server);
            }
            _ => {}
        }
        result.ok()
    }
}
