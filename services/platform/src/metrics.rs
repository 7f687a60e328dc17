//! A process's Prometheus metrics.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
pub use prometheus_client::metrics::{counter::Counter, gauge::Gauge, histogram::Histogram};
use prometheus_client::{
    encoding::text::encode,
    metrics::{family::Family, histogram::exponential_buckets},
    registry::{Metric, Registry},
};

#[derive(Clone)]
pub struct Metrics(Arc<Mutex<Registry>>);

impl Default for Metrics {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(Registry::with_prefix("seckill"))))
    }
}

impl Metrics {
    pub fn register<M: Metric + Clone>(&self, name: &str, help: &str, metric: M) -> M {
        self.0.lock().register(name, help, metric.clone());
        metric
    }

    pub fn counter(&self, name: &str, help: &str) -> Counter {
        self.register(name, help, Counter::default())
    }

    pub fn counters(&self, name: &str, help: &str, label: &'static str) -> Counters {
        let family = self.register(name, help, Family::default());
        Counters { label, family, first_used: Arc::default() }
    }

    pub fn gauge(&self, name: &str, help: &str) -> Gauge {
        self.register(name, help, Gauge::default())
    }

    /// Buckets from half a millisecond to 16 s.
    pub fn seconds(&self, name: &str, help: &str) -> Histogram {
        self.register(name, help, Histogram::new(exponential_buckets(0.0005, 2.0, 16)))
    }

    /// Buckets from 1 to 4,096.
    pub fn sizes(&self, name: &str, help: &str) -> Histogram {
        self.register(name, help, Histogram::new(exponential_buckets(1.0, 2.0, 13)))
    }

    pub fn render(&self) -> Result<String, std::fmt::Error> {
        let mut text = String::new();
        encode(&mut text, &self.0.lock())?;
        Ok(text)
    }
}

/// Counters told apart by one label. Its values are static, so their number is bounded.
#[derive(Clone)]
pub struct Counters {
    label: &'static str,
    family: Family<[(&'static str, &'static str); 1], Counter>,
    /// Found without the family's lock and hash, which every request would pay for.
    first_used: Arc<[OnceLock<(&'static str, Counter)>; 8]>,
}

impl Counters {
    pub fn add(&self, value: &'static str, count: usize) {
        let look_up = || self.family.get_or_create(&[(self.label, value)]).clone();
        let mut known = self.first_used.iter().map(|slot| slot.get_or_init(|| (value, look_up())));
        match known.find(|(name, _)| *name == value) {
            Some((_, counter)) => counter.inc_by(count as u64),
            None => look_up().inc_by(count as u64),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_value_has_its_own_count_however_many_there_are() {
        let metrics = Metrics::default();
        let counters = metrics.counters("things", "Things", "kind");
        let values = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
        for (count, value) in values.iter().enumerate().chain(values.iter().enumerate()) {
            counters.add(value, count);
        }
        let text = metrics.render().unwrap();
        for (count, value) in values.iter().enumerate() {
            let line = format!("seckill_things_total{{kind=\"{value}\"}} {}\n", 2 * count);
            assert!(text.contains(&line), "{text}");
        }
    }
}
