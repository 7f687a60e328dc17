use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use async_trait::async_trait;
use parking_lot::Mutex;

use super::{Count, CountKey, Counts, KEEP_MAILBOXES_FOR};
use crate::backends::Unavailable;
use seckill_domain::{
    BuyerKey,
    mailbox::{Claim, MailboxKey},
};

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
    /// By sale.
    mailboxes: HashMap<i64, Mailboxes>,
}

#[derive(Default)]
struct Mailboxes {
    holders: HashMap<MailboxKey, BuyerKey>,
    /// `None` until it has all that the database has.
    used_at: Option<Instant>,
}

impl Mailboxes {
    fn claim(&mut self, claims: &[Claim]) -> Vec<bool> {
        claims
            .iter()
            .map(|it| *self.holders.entry(it.mailbox).or_insert(it.holder) == it.holder)
            .collect()
    }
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

    async fn claim_mailboxes(
        &self,
        sale_id: i64,
        claims: &[Claim],
    ) -> Result<Option<Vec<bool>>, Unavailable> {
        let mut table = self.0.lock();
        Ok(table.mailboxes.get_mut(&sale_id).filter(|it| it.used_at.is_some()).map(|it| {
            it.used_at = Some(Instant::now());
            it.claim(claims)
        }))
    }

    async fn restore_mailboxes(
        &self,
        sale_id: i64,
        page: &[Claim],
        is_last: bool,
    ) -> Result<(), Unavailable> {
        let sales = &mut self.0.lock().mailboxes;
        sales.retain(|_, it| it.used_at.is_none_or(|at| at.elapsed() < KEEP_MAILBOXES_FOR));
        let mailboxes = sales.entry(sale_id).or_default();
        mailboxes.claim(page);
        mailboxes.used_at = is_last.then(Instant::now);
        Ok(())
    }
}
