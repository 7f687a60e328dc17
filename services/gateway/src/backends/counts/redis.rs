use std::time::Duration;

use async_trait::async_trait;
use redis::Script;
use seckill_platform::clock::millis;

use super::{Count, CountKey, Counts};
use crate::backends::{Unavailable, redis_link::RedisLink};

pub struct RedisCounts {
    link: RedisLink,
    add: Script,
}

impl RedisCounts {
    pub fn new(link: RedisLink) -> Self {
        Self { link, add: Script::new(include_str!("add.lua")) }
    }
}

#[async_trait]
impl Counts for RedisCounts {
    async fn add(&self, key: &CountKey, lasts: Duration) -> Result<Count, Unavailable> {
        let name = format!("seckill:v1:count:{}", &blake3::Hash::from(*key).to_hex()[..32]);
        let (times, ends_in_ms) = self.link.invoke(self.add.key(name).arg(millis(lasts))).await?;
        Ok(Count { times, ends_in: Duration::from_millis(ends_in_ms) })
    }
}
