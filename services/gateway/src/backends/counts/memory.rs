use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use async_trait::async_trait;
use parking_lot::Mutex;

use super::{Count, CountKey, Counts};
use crate::backends::Unavailable;

/// Past this, new keys are refused. Dropping old ones instead would let a flood reset any count.
const MAX_COUNTS: usize = 2_000_000;
const CLEAN_EVERY: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct MemoryCounts(Mutex<Table>);

#[derive(Default)]
struct Table {
    /// Each with its end.
    counts: HashMap<CountKey, (u64, Instant)>,
    cleaned_at: Option<Instant>,
}

#[async_trait]
impl Counts for MemoryCounts {
    async fn add(&self, key: &CountKey, lasts: Duration) -> Result<Count, Unavailable> {
        let (mut table, now) = (self.0.lock(), Instant::now());
        if table.cleaned_at.is_none_or(|at| now - at > CLEAN_EVERY) {
            table.counts.retain(|_, (_, ends)| *ends > now);
            table.cleaned_at = Some(now);
        }
        if table.counts.len() >= MAX_COUNTS && !table.counts.contains_key(key) {
            return Err(Unavailable::busy("counted tries"));
        }
        let (times, ends) = table.counts.entry(*key).or_insert((0, now));
        if *ends <= now {
            (*times, *ends) = (0, now + lasts);
        }
        *times += 1;
        Ok(Count { times: *times, ends_in: *ends - now })
    }
}
