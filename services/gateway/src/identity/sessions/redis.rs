use std::time::Duration;

use async_trait::async_trait;
use prost::Message;
use redis::cmd;
use seckill_platform::clock::millis;
use seckill_proto::Session;

use super::{Sessions, TokenHash, account_of};
use crate::{Unavailable, redis_link::RedisLink};

pub struct RedisSessions(pub RedisLink);

fn key(token: &TokenHash) -> String {
    format!("seckill:v1:session:{}", blake3::Hash::from(*token).to_hex())
}

fn floor_key(account_id: &str) -> String {
    format!("seckill:v1:session-floor:{account_id}")
}

#[async_trait]
impl Sessions for RedisSessions {
    async fn put(
        &self,
        token: &TokenHash,
        session: &Session,
        lasts: Duration,
    ) -> Result<(), Unavailable> {
        self.0
            .query(
                cmd("SET")
                    .arg(key(token))
                    .arg(session.encode_to_vec())
                    .arg("PX")
                    .arg(millis(lasts)),
            )
            .await
    }

    async fn get(&self, token: &TokenHash) -> Result<Option<Session>, Unavailable> {
        let value: Option<Vec<u8>> = self.0.query(cmd("GET").arg(key(token))).await?;
        let Some(session) = value.and_then(|value| Session::decode(&*value).ok()) else {
            return Ok(None);
        };
        let floor: Option<i64> =
            self.0.query(cmd("GET").arg(floor_key(account_of(&session)))).await?;
        Ok((Some(session.generation) >= floor).then_some(session))
    }

    async fn remove(&self, token: &TokenHash) -> Result<(), Unavailable> {
        self.0.query(cmd("DEL").arg(key(token))).await
    }

    async fn set_floor(
        &self,
        account_id: &str,
        generation: i64,
        lasts: Duration,
    ) -> Result<(), Unavailable> {
        self.0
            .query(
                cmd("SET").arg(floor_key(account_id)).arg(generation).arg("PX").arg(millis(lasts)),
            )
            .await
    }
}
