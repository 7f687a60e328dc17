//! The seam that counts tries across all gateways: of a password, or of a solved challenge.

mod memory;
mod redis;

use std::time::Duration;

use async_trait::async_trait;

pub use self::{memory::MemoryCounts, redis::RedisCounts};
use crate::backends::Unavailable;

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
}
