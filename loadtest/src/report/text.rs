//! The report as tables, which the terminal and the page both show.

use std::fmt;

use super::figures::Report;

pub struct Table {
    pub header: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    fn new(header: &[&'static str], rows: impl Iterator<Item = Vec<String>>) -> Self {
        Self { header: header.to_vec(), rows: rows.collect() }
    }
}

impl Report {
    pub(super) fn headline(&self) -> String {
        let plan = &self.plan;
        let sales =
            if plan.sales > 1 { format!(" in {} sales", plan.sales) } else { String::new() };
        let pace = plan.rate.map(|rate| format!(", {rate:.0} a second")).unwrap_or_default();
        let mut scenario = self.heading["scenario"].as_str().unwrap_or_default().to_owned();
        scenario.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        let (buyers, stock, connections) = (plan.buyers, plan.stock, plan.connections);
        format!(
            "{scenario}: {buyers} buyers for {stock} units{sales}, over {connections} connections{pace}"
        )
    }

    pub(super) fn tables(&self) -> Vec<Table> {
        let rates = self.rates().into_iter().map(|(name, rate)| {
            vec![
                name.to_owned(),
                rate.count.to_string(),
                format!("{:.2}", rate.secs),
                format!("{:.0}", rate.per_sec),
            ]
        });
        let latencies = self.latency_ms.iter().map(|(step, latency)| {
            let figures = latency.figures().map(|ms| format!("{ms:.1}"));
            [(*step).to_owned(), latency.count.to_string()].into_iter().chain(figures).collect()
        });
        let processes = self.processes.iter().map(|each| {
            let micros = each.cpu_secs * 1e6 / self.plan.buyers as f64;
            vec![
                each.name.to_owned(),
                format!("{:.1}", each.cpu_secs),
                format!("{micros:.1}"),
                format!("{:.0}", each.peak_mib),
            ]
        });
        let mut tables = vec![
            Table::new(&["", "count", "seconds", "a second"], rates),
            Table::new(&["ms until", "count", "p50", "p90", "p99", "p99.9", "max"], latencies),
            Table::new(&["process", "CPU s", "µs a buyer", "peak MiB"], processes),
        ];
        tables.retain(|table| !table.rows.is_empty());
        tables
    }

    pub(super) fn remarks(&self) -> Vec<String> {
        let refusals =
            self.refusals.iter().map(|(code, count)| format!("{count} were refused as {code}."));
        let retries = self
            .retries
            .iter()
            .map(|(cause, count)| format!("{count} requests were sent again after {cause}."));
        let limited = self.retries.contains_key("429").then(|| {
            "To measure past the rate limits, add this machine to SECKILL_UNLIMITED_ADDRESSES."
                .to_owned()
        });
        let lag = (self.accepted.secs > 0.0).then(|| {
            format!("The last commit was seen {:.2} s after the last 202.", self.commit_lag_secs)
        });
        let ratio = self.bare.map(|bare| {
            format!(
                "That is {:.2} of the bare reply's rate.",
                self.read.per_sec.max(self.refused.per_sec) / bare.per_sec
            )
        });
        refusals.chain(retries).chain(limited).chain(lag).chain(ratio).collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", self.headline())?;
        for Table { header, rows } in self.tables() {
            writeln!(out)?;
            for row in [header.into_iter().map(str::to_owned).collect()].iter().chain(&rows) {
                let Some((name, figures)) = row.split_first() else { continue };
                write!(out, "{name:<14}")?;
                figures.iter().try_for_each(|figure| write!(out, "{figure:>11}"))?;
                writeln!(out)?;
            }
        }
        self.remarks().iter().try_for_each(|remark| write!(out, "\n{remark}"))
    }
}
