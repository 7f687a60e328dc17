//! The seam that keeps sessions.

mod redis;
mod sqlite;

use std::time::Duration;

use async_trait::async_trait;
use seckill_proto::Session;

pub use self::{redis::RedisSessions, sqlite::SqliteSessions};
use crate::backends::Unavailable;

/// Only this is stored, so a copy of the store signs nobody in.
pub type TokenHash = [u8; 32];

/// Shared by all gateways, and outlives any of them. A change is seen by the next call anywhere.
#[async_trait]
pub trait Sessions: Send + Sync {
    async fn put(
        &self,
        token: &TokenHash,
        session: &Session,
        lasts: Duration,
    ) -> Result<(), Unavailable>;

    /// One answer for each token: `None` once it has run out or been ended.
    async fn get(&self, tokens: &[TokenHash]) -> Result<Vec<Option<Session>>, Unavailable>;

    async fn remove(&self, token: &TokenHash) -> Result<(), Unavailable>;

    /// For as long as `lasts`, ends the account's sessions below this generation. That includes any
    /// stored later, by a sign-in with the old password that was under way.
    async fn set_floor(
        &self,
        account_id: &str,
        generation: i64,
        lasts: Duration,
    ) -> Result<(), Unavailable>;
}

fn account_of(session: &Session) -> &str {
    session.buyer.as_ref().map_or("", |buyer| &buyer.id)
}
