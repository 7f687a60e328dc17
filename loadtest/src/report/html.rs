//! The report as one page that loads nothing.

use askama::Template;

use super::{charts::Chart, figures::Report, text::Table};
use crate::watch::Sample;

/// Commits are counted only a few times a second, so shorter steps would show only that.
const STEP_SECS: f64 = 0.9;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    headline: String,
    failures: &'a [String],
    remarks: Vec<String>,
    tables: Vec<Table>,
    charts: Vec<Chart>,
}

type Figure = fn(&Sample) -> u64;

const FIGURES: [(&str, Figure); 5] = [
    ("accepted", |sample| sample.accepted),
    ("committed", |sample| sample.committed),
    ("refused", |sample| sample.refused),
    ("mailed", |sample| sample.mailed),
    ("read", |sample| sample.read),
];

impl Report {
    pub fn to_html(&self) -> anyhow::Result<String> {
        let (headline, remarks, tables) = (self.headline(), self.remarks(), self.tables());
        Ok(Page { headline, failures: &self.failures, remarks, tables, charts: self.charts() }
            .render()?)
    }

    fn charts(&self) -> Vec<Chart> {
        let figures =
            FIGURES.iter().filter(|(_, figure)| self.timeline.last().map(figure) > Some(0));
        let totals = figures.clone().map(|(name, figure)| {
            (
                *name,
                self.timeline.iter().map(|sample| (sample.secs, figure(sample) as f64)).collect(),
            )
        });
        let mut steps = self.timeline.clone();
        steps.dedup_by(|later, earlier| later.secs - earlier.secs < STEP_SECS);
        let rates = figures.map(|(name, figure)| {
            let rate = |[from, to]: &[Sample; 2]| {
                (to.secs, figure(to).saturating_sub(figure(from)) as f64 / (to.secs - from.secs))
            };
            (*name, steps.array_windows().map(rate).collect())
        });
        let latencies = self
            .latency_ms
            .iter()
            .map(|(step, latency)| (*step, (0..).map(f64::from).zip(latency.figures()).collect()));
        let memory = self.processes.iter().map(|each| {
            (
                each.name,
                self.timeline
                    .iter()
                    .map(|sample| sample.secs)
                    .zip(each.mib.iter().copied())
                    .collect(),
            )
        });
        let charts = [
            Chart::over_time("A second", rates.collect()),
            Chart::over_time("So far", totals.collect()),
            Chart::over_labels(
                "Latency, ms",
                &["p50", "p90", "p99", "p99.9", "max"],
                latencies.collect(),
            ),
            Chart::over_time("Memory, MiB", memory.collect()),
        ];
        charts.into_iter().filter(|chart| !chart.lines.is_empty()).collect()
    }
}
