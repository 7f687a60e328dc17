//! A run's figures, and whether it passed.

use std::collections::BTreeMap;

use hdrhistogram::Histogram;
use serde::Serialize;
use serde_json::Value;

use crate::{
    plan::{Plan, Scenario, Sequel},
    receivers::MESSAGES_PER_LIFE,
    tally::{Stream, Tally},
    usage::ProcessUsage,
    watch::{Sample, Watched},
};

const PERCENTILES: [f64; 5] = [50.0, 90.0, 99.0, 99.9, 100.0];

#[derive(Serialize)]
pub struct Report {
    #[serde(skip)]
    pub(super) plan: Plan,
    /// The plan's fields, with a sequel's name as the scenario.
    #[serde(flatten)]
    pub(super) heading: Value,
    /// From the first request to the last 202.
    pub(super) accepted: Rate,
    /// Order rows, as the audit counted them, from the first request to the last commit.
    pub(super) committed: Rate,
    /// From the first refusal to the last.
    pub(super) refused: Rate,
    pub(super) mailed: Rate,
    pub(super) read: Rate,
    /// From the first request to the last payment's answer.
    pub(super) paid: Rate,
    /// From the first to the last that reached the run's own receiver. So are a life's mails.
    pub(super) webhooks: Rate,
    /// From the first request to the last payment, webhook or mail.
    pub(super) lives: Rate,
    /// The same requests, answered by a server that does nothing.
    pub(super) bare: Option<Rate>,
    pub(super) commit_lag_secs: f64,
    pub(super) refusals: BTreeMap<String, u64>,
    pub(super) retries: BTreeMap<String, u64>,
    pub(super) latency_ms: BTreeMap<&'static str, Latency>,
    pub(super) processes: Vec<ProcessUsage>,
    pub(super) timeline: Vec<Sample>,
    pub audits: Vec<Value>,
    /// Empty if the run passed.
    pub failures: Vec<String>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Rate {
    pub(super) count: u64,
    pub(super) secs: f64,
    pub(super) per_sec: f64,
}

#[derive(Serialize)]
pub(super) struct Latency {
    pub(super) count: u64,
    pub(super) p50: f64,
    pub(super) p90: f64,
    pub(super) p99: f64,
    pub(super) p999: f64,
    pub(super) max: f64,
}

impl Rate {
    fn new(count: u64, secs: f64) -> Self {
        Self { count, secs, per_sec: if secs > 0.0 { count as f64 / secs } else { 0.0 } }
    }

    fn of(stream: Stream) -> Self {
        Self::new(
            stream.count,
            stream.span.map_or(0.0, |(first, last)| (last - first).as_secs_f64()),
        )
    }
}

impl Latency {
    fn of(micros: &Histogram<u64>) -> Self {
        let [p50, p90, p99, p999, max] =
            PERCENTILES.map(|each| micros.value_at_percentile(each) as f64 / 1000.0);
        Self { count: micros.len(), p50, p90, p99, p999, max }
    }

    pub(super) fn figures(&self) -> [f64; 5] {
        [self.p50, self.p90, self.p99, self.p999, self.max]
    }
}

fn total(audits: &[Value], field: &str) -> u64 {
    audits.iter().filter_map(|audit| audit[field].as_u64()).sum()
}

impl Report {
    pub(crate) fn new(
        plan: Plan,
        sequel: Option<&Sequel>,
        tally: &Tally,
        watched: Watched,
        audits: Vec<Value>,
    ) -> Self {
        let Watched { started, timeline, processes } = watched;
        let reached = |figure: fn(&Sample) -> u64| {
            let last = timeline.last().map_or(0, figure);
            (
                last,
                timeline
                    .iter()
                    .find(|sample| figure(sample) == last)
                    .map_or(0.0, |sample| sample.secs),
            )
        };
        let ((_, committed_secs), (mailed, mailed_secs)) =
            (reached(|each| each.committed), reached(|each| each.mailed));
        let secs_until =
            |stream: Stream| stream.span.map_or(0.0, |(_, last)| (last - started).as_secs_f64());
        let accepted_secs = secs_until(tally.accepted);
        let mut report = Self {
            plan,
            heading: serde_json::to_value(plan).unwrap_or_default(),
            accepted: Rate::new(tally.accepted.count, accepted_secs),
            committed: Rate::new(total(&audits, "held") + total(&audits, "sold"), committed_secs),
            refused: Rate::of(tally.refused),
            mailed: Rate::new(mailed, mailed_secs),
            read: Rate::of(tally.read),
            paid: Rate::new(tally.paid.count, secs_until(tally.paid)),
            webhooks: Rate::of(tally.webhooks),
            lives: Rate::default(),
            bare: None,
            commit_lag_secs: (committed_secs - accepted_secs).max(0.0),
            refusals: tally.refusals.clone(),
            retries: tally.retries.clone(),
            latency_ms: tally
                .latencies
                .iter()
                .map(|(step, micros)| (*step, Latency::of(micros)))
                .collect(),
            processes,
            timeline,
            audits,
            failures: Vec::new(),
        };
        match sequel {
            Some(Sequel::Callbacks) => {
                report.heading["scenario"] = "callbacks".into();
                // The orders were made before the clock started.
                (report.committed, report.commit_lag_secs) =
                    (Rate::new(report.committed.count, 0.0), 0.0);
            }
            Some(Sequel::Life { .. }) => {
                report.heading["scenario"] = "life".into();
                let secs = [tally.paid, tally.webhooks, tally.mails]
                    .map(secs_until)
                    .into_iter()
                    .fold(0.0, f64::max);
                let streams = [Some(tally.webhooks), plan.mail.then_some(tally.mails)];
                let told = streams.into_iter().flatten().map(|each| each.count / MESSAGES_PER_LIFE);
                let lives = told.fold(tally.paid.count, u64::min);
                (report.lives, report.mailed) = (Rate::new(lives, secs), Rate::of(tally.mails));
            }
            None => {}
        }
        report.failures = report.find_failures(sequel);
        report
    }

    pub(crate) fn add_bare(&mut self, tally: &Tally) {
        self.bare = Some(Rate::of(if tally.read.count > 0 { tally.read } else { tally.refused }));
    }

    fn find_failures(&self, sequel: Option<&Sequel>) -> Vec<String> {
        let Self { plan, audits, .. } = self;
        let (accepted, committed, mailed) =
            (self.accepted.count, self.committed.count, self.mailed.count);
        let buyers = if plan.scenario == Scenario::Browse { 0 } else { plan.buyers as u64 };
        let (expected, paid) = (buyers.min(total(audits, "stock")), total(audits, "sold"));
        let audited = audits.iter().flat_map(|audit| {
            [
                (audit["consistent"] == true, format!("the audit found: {}", audit["problems"])),
                (
                    audit["at_rest"] == true,
                    format!("{} purchases are still queued", audit["queued"]),
                ),
            ]
        });
        let is_life = matches!(sequel, Some(Sequel::Life { .. }));
        let (messages, webhooks) = (MESSAGES_PER_LIFE * accepted, self.webhooks.count);
        let counted = [
            (
                committed == accepted,
                format!("{accepted} purchases were accepted, {committed} committed"),
            ),
            (committed == expected, format!("{committed} units were sold instead of {expected}")),
            (
                is_life || !plan.mail || mailed == accepted,
                format!("{mailed} of {accepted} winners have mail"),
            ),
            (
                !is_life || !plan.mail || mailed == messages,
                format!("{mailed} of {messages} mails have reached --smtp-addr"),
            ),
            (
                !is_life || webhooks == messages,
                format!(
                    "{webhooks} of {messages} webhooks were answered in time at --webhook-addr"
                ),
            ),
            (
                (plan.scenario != Scenario::Journey && sequel.is_none()) || paid == accepted,
                format!("{paid} of {accepted} orders are paid"),
            ),
        ];
        let refused = self.refusals.iter().map(|(code, count)| {
            (code == "sold_out", format!("{count} purchases were refused as {code}"))
        });
        audited
            .chain(counted)
            .chain(refused)
            .filter(|(passed, _)| !passed)
            .map(|(_, failure)| failure)
            .collect()
    }

    /// Those that the run has anything for.
    pub(super) fn rates(&self) -> Vec<(&'static str, Rate)> {
        // Its orders were made before the clock started.
        let is_callbacks = self.heading["scenario"] == "callbacks";
        let all = [
            ("accepted", self.accepted),
            ("committed", self.committed),
            ("refused", self.refused),
            ("paid", self.paid),
            ("webhooks", self.webhooks),
            ("mailed", self.mailed),
            ("whole lives", self.lives),
            ("read", self.read),
            ("bare reply", self.bare.unwrap_or_default()),
        ];
        all.into_iter()
            .filter(|(_, rate)| rate.count > 0 && (rate.secs > 0.0 || !is_callbacks))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn failures(accepted: u64, mail: bool, audit: Value) -> Vec<String> {
        let plan = Plan {
            scenario: Scenario::Stampede,
            buyers: 9,
            stock: 3,
            sales: 1,
            connections: 1,
            rate: None,
            mail,
        };
        let tally = Tally { accepted: Stream { count: accepted, span: None }, ..Tally::default() };
        let watched =
            Watched { started: std::time::Instant::now(), timeline: vec![], processes: vec![] };
        Report::new(plan, None, &tally, watched, vec![audit]).failures
    }

    #[test]
    fn a_run_passes_only_if_exactly_the_stock_was_accepted_committed_and_audited() {
        let audit = |held, consistent| json!({ "stock": 3, "held": held, "at_rest": true, "consistent": consistent, "problems": ["off"] });
        assert!(failures(3, false, audit(3, true)).is_empty());
        assert_eq!(failures(4, false, audit(3, true)), ["4 purchases were accepted, 3 committed"]);
        assert_eq!(failures(2, false, audit(2, true)), ["2 units were sold instead of 3"]);
        assert_eq!(failures(3, false, audit(3, false)), [r#"the audit found: ["off"]"#]);
        assert_eq!(failures(3, true, audit(3, true)), ["0 of 3 winners have mail"]);
    }
}
