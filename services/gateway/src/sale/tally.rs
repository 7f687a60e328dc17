//! Counts one sale's answers by the second.

use parking_lot::Mutex;

pub const ACCEPTED: &str = "accepted";

/// A second, an outcome, and how often it was the answer.
type Count = (i64, &'static str, i64);

#[derive(Default)]
pub struct Tally(Mutex<Vec<Count>>);

impl Tally {
    pub fn count(&self, outcome: &'static str, now_ms: i64) {
        let (mut entries, now_secs) = (self.0.lock(), now_ms / 1000);
        match entries.iter_mut().rfind(|(secs, name, _)| *secs == now_secs && *name == outcome) {
            Some((.., count)) => *count += 1,
            None => entries.push((now_secs, outcome, 1)),
        }
    }

    pub(super) fn take(&self) -> Vec<Count> {
        std::mem::take(&mut *self.0.lock())
    }
}
