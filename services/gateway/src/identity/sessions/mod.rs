//! The seam that keeps sessions.

mod redis;
mod sqlite;

use std::time::Duration;

use async_trait::async_trait;
use seckill_proto::Buyer;

pub use self::{redis::RedisSessions, sqlite::SqliteSessions};
use crate::Unavailable;

/// Only this is stored, so a copy of the store signs nobody in.
pub type TokenHash = [u8; 32];

/// Shared by all gateways, and outlives any of them. A change is seen by the next call anywhere.
#[async_trait]
pub trait Sessions: Send + Sync {
    async fn put(
        &self,
        token: &TokenHash,
        buyer: &Buyer,
        lasts: Duration,
    ) -> Result<(), Unavailable>;

    /// `None` once it has run out or been removed.
    async fn get(&self, token: &TokenHash) -> Result<Option<Buyer>, Unavailable>;

    async fn remove(&self, token: &TokenHash) -> Result<(), Unavailable>;
}
