use std::{collections::BTreeMap, fmt, time::Duration};

use serde::Serialize;
use serde_json::Value;

use crate::{Rush, crowd::Tally};

#[derive(Serialize)]
pub struct Report {
    sale_id: String,
    buyers: usize,
    connections: usize,
    accepted: u64,
    refused: BTreeMap<String, u64>,
    retries: u64,
    /// Order rows, as the audit counted them.
    committed: u64,
    answered_per_sec: f64,
    /// From the first request to the last commit.
    committed_per_sec: f64,
    latency_ms: Latency,
    pub audit: Value,
    /// Empty if the run passed.
    pub failures: Vec<String>,
}

#[derive(Serialize)]
struct Latency {
    p50: f64,
    p99: f64,
    max: f64,
}

impl Report {
    pub(crate) fn new(
        rush: &Rush,
        tally: &Tally,
        answered_in: Duration,
        committed_in: Duration,
        audit: Value,
    ) -> Self {
        let committed = count(&audit, "held") + count(&audit, "sold");
        let millis = |quantile| tally.latency.value_at_quantile(quantile) as f64 / 1000.0;
        Self {
            sale_id: rush.sale_id.to_owned(),
            buyers: rush.buyers,
            connections: rush.connections,
            accepted: tally.accepted,
            refused: tally.refused.clone(),
            retries: tally.retries,
            committed,
            answered_per_sec: rush.buyers as f64 / answered_in.as_secs_f64(),
            committed_per_sec: committed as f64 / committed_in.as_secs_f64(),
            latency_ms: Latency { p50: millis(0.5), p99: millis(0.99), max: millis(1.0) },
            failures: failures(rush.buyers as u64, tally.accepted, &audit),
            audit,
        }
    }
}

fn count(audit: &Value, field: &str) -> u64 {
    audit[field].as_u64().unwrap_or(0)
}

fn failures(buyers: u64, accepted: u64, audit: &Value) -> Vec<String> {
    let committed = count(audit, "held") + count(audit, "sold");
    let expected = buyers.min(count(audit, "stock"));
    let checks = [
        (audit["consistent"] == true, format!("the audit found: {}", audit["problems"])),
        (
            committed == accepted,
            format!("{accepted} purchases were accepted, {committed} committed"),
        ),
        (committed == expected, format!("{committed} units were sold instead of {expected}")),
    ];
    checks.into_iter().filter(|(passed, _)| !passed).map(|(_, failure)| failure).collect()
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Latency { p50, p99, max } = self.latency_ms;
        writeln!(out, "buyers     {} over {} connections", self.buyers, self.connections)?;
        writeln!(
            out,
            "answered   {:.0} a second, with {} retries",
            self.answered_per_sec, self.retries
        )?;
        writeln!(out, "latency    p50 {p50:.1} ms, p99 {p99:.1} ms, max {max:.1} ms")?;
        writeln!(out, "accepted   {}", self.accepted)?;
        for (code, count) in &self.refused {
            writeln!(out, "refused    {count} {code}")?;
        }
        write!(out, "committed  {} at {:.0} a second", self.committed, self.committed_per_sec)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_run_fails_on_a_lost_order_an_unsold_unit_or_a_bad_audit() {
        let audit =
            |held, ok| json!({ "stock": 10, "held": held, "consistent": ok, "problems": [] });
        assert!(failures(50, 10, &audit(10, true)).is_empty());
        assert_eq!(
            failures(50, 11, &audit(10, true)),
            ["11 purchases were accepted, 10 committed"]
        );
        assert_eq!(failures(50, 9, &audit(9, true)), ["9 units were sold instead of 10"]);
        assert_eq!(failures(50, 10, &audit(10, false)), ["the audit found: []"]);
    }
}
