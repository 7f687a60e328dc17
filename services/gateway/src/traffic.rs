//! Counts each sale's answers by the second, and reports them for the console's live view.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use seckill_platform::{clock, lifecycle::Lifecycle, retry::Outage};
use seckill_proto::{MAX_PAGE, TrafficCount, TrafficCounts};

use crate::{Unavailable, catalog::Catalog, upstream::Upstream};

pub const ACCEPTED: &str = "accepted";
/// Kept while the order service is away. Past it, the oldest are dropped.
const MAX_UNSENT: usize = 20_000;
const LAST_REPORT_DEADLINE: Duration = Duration::from_secs(1);

/// One sale's. Each entry has a second, an outcome and a count.
#[derive(Default)]
pub struct Tally(Mutex<Vec<(i64, &'static str, i64)>>);

impl Tally {
    pub fn count(&self, outcome: &'static str, now_ms: i64) {
        let (mut entries, now_secs) = (self.0.lock(), now_ms / 1000);
        match entries.iter_mut().rfind(|(secs, name, _)| *secs == now_secs && *name == outcome) {
            Some((.., count)) => *count += 1,
            None => entries.push((now_secs, outcome, 1)),
        }
    }
}

struct Reporter {
    catalog: Arc<Catalog>,
    unsent: Mutex<Vec<TrafficCount>>,
}

impl Reporter {
    async fn report(&self, upstream: Upstream) -> Result<(), Unavailable> {
        let report_id = rand::random();
        for desk in self.catalog.desks().unwrap_or_default() {
            let (sale_id, entries) = (desk.sale_id(), std::mem::take(&mut *desk.tally.0.lock()));
            let counts = entries.into_iter().map(|(at_secs, outcome, count)| TrafficCount {
                sale_id,
                at_secs,
                report_id,
                outcome: outcome.into(),
                count,
            });
            let mut unsent = self.unsent.lock();
            unsent.extend(counts);
            let excess = unsent.len().saturating_sub(MAX_UNSENT);
            unsent.drain(..excess);
        }
        loop {
            let counts: Vec<_> = self.unsent.lock().iter().take(MAX_PAGE).cloned().collect();
            let sent @ 1.. = counts.len() else { return Ok(()) };
            upstream.monitor().report_traffic(TrafficCounts { counts }).await?;
            self.unsent.lock().drain(..sent);
        }
    }
}

pub fn keep_reporting(catalog: &Arc<Catalog>, upstream: &Upstream, lifecycle: &Lifecycle) {
    let reporter = Arc::new(Reporter { catalog: catalog.clone(), unsent: Mutex::default() });
    let (last, hurried, upstream) =
        (reporter.clone(), upstream.within(LAST_REPORT_DEADLINE), upstream.clone());
    let each_second = async move {
        let mut outage = Outage::of("the report of traffic");
        loop {
            tokio::time::sleep(Duration::from_millis(1000 - clock::now_ms().unsigned_abs() % 1000))
                .await;
            outage.observe(reporter.report(upstream.clone()).await);
        }
    };
    lifecycle.spawn_worker_then(
        "traffic",
        each_second,
        async move { _ = last.report(hurried).await },
    );
}
