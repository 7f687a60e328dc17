//! The pictures that a gateway has in memory.

use std::time::Duration;

use moka::sync::Cache;
use seckill_domain::Refusal;
use tokio::sync::Mutex;

use super::error::Result;
use crate::{
    backends::{
        Unavailable,
        order_client::{CallError, OrderClient},
    },
    sale::Rendered,
};

const MAX_CACHED_BYTES: u64 = 64 << 20;
/// So that one which was deleted through another gateway goes here too.
const CACHED_FOR: Duration = Duration::from_secs(3_600);
const WAIT_TO_FETCH: Duration = Duration::from_secs(3);
const MAX_MISSING: u64 = 1_000;
const MISSING_FOR: Duration = Duration::from_secs(1);

pub struct PictureCache {
    cached: Cache<String, Rendered>,
    /// So that a crowd on a page with a wrong address does not keep the others waiting.
    missing: Cache<String, ()>,
    /// One at a time, so that a crowd costs the database one query.
    fetching: Mutex<()>,
}

impl Default for PictureCache {
    fn default() -> Self {
        let cached = Cache::builder()
            .max_capacity(MAX_CACHED_BYTES)
            .time_to_live(CACHED_FOR)
            .weigher(|_, picture: &Rendered| picture.body.len() as u32);
        Self {
            cached: cached.build(),
            missing: Cache::builder().max_capacity(MAX_MISSING).time_to_live(MISSING_FOR).build(),
            fetching: Mutex::default(),
        }
    }
}

impl PictureCache {
    fn known(&self, name: &str) -> Option<Result<Rendered>> {
        let missing = || self.missing.get(name).map(|()| Err(Refusal::not_found("picture").into()));
        self.cached.get(name).map(Ok).or_else(missing)
    }

    pub fn forget(&self, name: &str) {
        self.cached.invalidate(name);
    }

    pub async fn get(&self, order_client: &OrderClient, name: &str) -> Result<Rendered> {
        if let Some(answer) = self.known(name) {
            return answer;
        }
        let fetching = tokio::time::timeout(WAIT_TO_FETCH, self.fetching.lock()).await;
        let _fetching = fetching.map_err(|_| Unavailable::busy("pictures"))?;
        if let Some(answer) = self.known(name) {
            return answer;
        }
        let stored = order_client.picture(name).await;
        if let Err(CallError::Refused(Refusal::NotFound(_))) = stored {
            self.missing.insert(name.to_owned(), ());
        }
        let picture = Rendered::new(stored?.into());
        self.cached.insert(name.to_owned(), picture.clone());
        Ok(picture)
    }
}
