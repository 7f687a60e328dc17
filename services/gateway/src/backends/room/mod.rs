//! The seam that keeps waiting rooms.
//!
//! A room has no clock and no leader: each visit first calls whoever is due. A guest keeps one score
//! for good: a random one if they came before the start, and their number of arrival after that.
//!
//! A guest who is *called* gets a purchase window, which settings and Redis name a `turn`. The head
//! of the line is called if the rate allows it and fewer windows are open for the variant that they
//! want than it has units. Otherwise all wait, also those who want another variant: a pass
//! is good for any variant, so letting them by would reward a lie. A guest who has stopped asking,
//! or whose variant is gone, is skipped, and is back in line with the same score on asking again.

mod line;
mod memory;
mod redis;

use async_trait::async_trait;
use seckill_platform::secret::{Keys, Secret};

pub use self::{memory::MemoryRoom, redis::RedisRoom};
use crate::backends::Unavailable;
#[allow(deprecated)]
pub use crate::deprecated::{Door, Errand, Lots};
use seckill_domain::BuyerKey;

/// Random scores are below it. Redis keeps scores as doubles, which hold 53 bits.
const FIRST_LATE_SCORE: i64 = 1 << 52;
/// About 200 bytes each.
const MAX_GUESTS: usize = 2_000_000;
/// How late a guest may ask again, and still count as present. If nobody at all has asked for this
/// long, that was a pause or an outage, and everybody gets the time to come back.
const GRACE_MS: i64 = 10_000;
/// A window outlasts its purchase until every gateway has seen the stock fall.
const SETTLE_MS: i64 = 400;
const LONGEST_RETRY_BEFORE_START_SECS: i64 = 30;
const LONGEST_RETRY_SECS: i64 = 10;
/// Called or skipped in one visit.
const MAX_STEPS: usize = 2_000;
/// How long a room outlasts its last visit or its start, whichever is later.
const KEEP_FOR_MS: i64 = 24 * 3600 * 1000;

/// The sale, as the visiting gateway sees it.
#[derive(Clone, Debug)]
pub struct RoomConfig {
    pub sale_id: i64,
    pub now_ms: i64,
    pub starts_at_ms: i64,
    pub passes_per_sec: i64,
    /// How long a purchase window is.
    pub turn_ms: i64,
    /// For each variant, how many purchase windows may be open at once.
    pub turns: Vec<i64>,
}

#[derive(Clone, Copy, Debug)]
pub struct Visit {
    pub holder: BuyerKey,
    /// The place of a variant in [`RoomConfig::turns`], or `None` for any.
    pub wants: Option<usize>,
    pub errand: RoomAction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoomAction {
    /// Takes a place if the guest has none.
    Join {
        lot: i64,
    },
    Ask,
    /// What the guest wants is gone, so they are not to be called until they ask again.
    StandAside,
    /// Closes the purchase window early.
    EndTurn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Also the answer to a guest who could not join, because the room is full.
    Unknown,
    /// Before the start, `position` is the length of the line.
    InLine {
        position: i64,
        retry_after_secs: i64,
    },
    Aside,
    /// For good.
    Admitted,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Headcount {
    pub arrived: i64,
    pub in_line: i64,
}

/// Each call is atomic, also among gateways, and safe to repeat. A room that is lost with its store
/// starts empty.
#[async_trait]
pub trait Room: Send + Sync {
    /// One place for each visit.
    async fn visit(&self, config: &RoomConfig, visits: &[Visit])
    -> Result<Vec<Place>, Unavailable>;

    async fn count(&self, sale_id: i64) -> Result<Headcount, Unavailable>;
}

/// Shuffles the early guests. Nobody can work their score out ahead, and asking again gives the same one.
pub struct ShuffleKey(Keys);

impl ShuffleKey {
    pub fn new(secret: &Secret) -> Self {
        Self(secret.keys("seckill v1 lot"))
    }

    pub fn of(&self, sale_id: i64, holder: &BuyerKey) -> i64 {
        let hash = self.0.sign(&[&sale_id.to_be_bytes()[..], holder].concat());
        let first = hash.as_bytes().first_chunk().copied().unwrap_or_default();
        i64::from_be_bytes(first).rem_euclid(FIRST_LATE_SCORE)
    }
}
