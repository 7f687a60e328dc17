use std::time::Duration;

use async_trait::async_trait;
use redis::Script;
use seckill_platform::clock::millis;

use super::{Count, CountKey, Counts, KEEP_MAILBOXES_FOR};
use crate::backends::{
    Unavailable,
    redis_link::{RedisLink, sale_key},
};
use seckill_domain::mailbox::Claim;

pub struct RedisCounts {
    link: RedisLink,
    add: Script,
    mailboxes: Script,
}

impl RedisCounts {
    pub fn new(link: RedisLink) -> Self {
        Self {
            link,
            add: Script::new(include_str!("add.lua")),
            mailboxes: Script::new(include_str!("mailboxes.lua")),
        }
    }

    async fn at_mailboxes(
        &self,
        action: &str,
        sale_id: i64,
        claims: &[Claim],
    ) -> Result<Option<Vec<bool>>, Unavailable> {
        let packed: Vec<_> =
            claims.iter().flat_map(|claim| [claim.mailbox, claim.holder]).collect();
        let mut call = self.mailboxes.key(sale_key(sale_id, "mailboxes"));
        self.link
            .invoke(call.arg(action).arg(millis(KEEP_MAILBOXES_FOR)).arg(packed.as_flattened()))
            .await
    }
}

#[async_trait]
impl Counts for RedisCounts {
    async fn add(&self, key: &CountKey, lasts: Duration) -> Result<Count, Unavailable> {
        let name = format!("seckill:v1:count:{}", &blake3::Hash::from(*key).to_hex()[..32]);
        let (times, ends_in_ms) = self.link.invoke(self.add.key(name).arg(millis(lasts))).await?;
        Ok(Count { times, ends_in: Duration::from_millis(ends_in_ms) })
    }

    async fn claim_mailboxes(
        &self,
        sale_id: i64,
        claims: &[Claim],
    ) -> Result<Option<Vec<bool>>, Unavailable> {
        self.at_mailboxes("claim", sale_id, claims).await
    }

    async fn restore_mailboxes(
        &self,
        sale_id: i64,
        page: &[Claim],
        is_last: bool,
    ) -> Result<(), Unavailable> {
        self.at_mailboxes(if is_last { "finish" } else { "restore" }, sale_id, page).await.map(drop)
    }
}
