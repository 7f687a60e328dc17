use std::time::Duration;

use async_trait::async_trait;
use prost::Message;
use redis::cmd;
use seckill_platform::clock;
use seckill_proto::Buyer;

use super::{Sessions, TokenHash};
use crate::{Unavailable, redis_link::RedisLink};

pub struct RedisSessions(pub RedisLink);

fn key(token: &TokenHash) -> String {
    format!("seckill:v1:session:{}", blake3::Hash::from(*token).to_hex())
}

#[async_trait]
impl Sessions for RedisSessions {
    async fn put(
        &self,
        token: &TokenHash,
        buyer: &Buyer,
        lasts: Duration,
    ) -> Result<(), Unavailable> {
        let value = buyer.encode_to_vec();
        self.0
            .query(cmd("SET").arg(key(token)).arg(value).arg("PX").arg(clock::millis(lasts)))
            .await
    }

    async fn get(&self, token: &TokenHash) -> Result<Option<Buyer>, Unavailable> {
        let value: Option<Vec<u8>> = self.0.query(cmd("GET").arg(key(token))).await?;
        Ok(value.and_then(|value| Buyer::decode(&*value).ok()))
    }

    async fn remove(&self, token: &TokenHash) -> Result<(), Unavailable> {
        self.0.query(cmd("DEL").arg(key(token))).await
    }
}
