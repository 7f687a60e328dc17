//! The seam that counts tries across all gateways: of a password, or of a solved challenge.
//! It also knows who was first with each mailbox in a sale.

mod memory;
mod redis;

use std::time::Duration;

use async_trait::async_trait;
use seckill_domain::mailbox::Claim;

pub use self::{memory::MemoryCounts, redis::RedisCounts};
use crate::backends::Unavailable;

/// After its last use. The database has them for good.
const KEEP_MAILBOXES_FOR: Duration = Duration::from_secs(6 * 3600);

/// A keyed hash, so that the store holds no address.
pub type CountKey = [u8; 32];

#[derive(Clone, Copy, Debug)]
pub struct Count {
    /// With this one.
    pub times: u64,
    pub ends_in: Duration,
}

/// Atomic, also among gateways. The counts may be lost with the store, and then start again.
#[async_trait]
pub trait Counts: Send + Sync {
    /// A count lasts from its first addition for `lasts`.
    async fn add(&self, key: &CountKey, lasts: Duration) -> Result<Count, Unavailable>;

    /// For each, whether it is its buyer's now. `None` until the sale's have been restored in full.
    /// A store that refuses nobody leaves it to the commit, which rejects the order.
    async fn claim_mailboxes(
        &self,
        _sale_id: i64,
        claims: &[Claim],
    ) -> Result<Option<Vec<bool>>, Unavailable> {
        Ok(Some(vec![true; claims.len()]))
    }

    /// A page of those in the database.
    async fn restore_mailboxes(
        &self,
        _sale_id: i64,
        _page: &[Claim],
        _is_last: bool,
    ) -> Result<(), Unavailable> {
        Ok(())
    }
}
