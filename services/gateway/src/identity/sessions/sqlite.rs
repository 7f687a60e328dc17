use std::time::Duration;

use async_trait::async_trait;
use prost::Message;
use seckill_platform::{
    clock,
    database::{Database, DatabaseError, Sql, sql},
};
use seckill_proto::Buyer;

use super::{Sessions, TokenHash};
use crate::Unavailable;

pub struct SqliteSessions(pub Database);

impl From<DatabaseError> for Unavailable {
    fn from(error: DatabaseError) -> Self {
        Self::new("the database cannot answer", error)
    }
}

impl SqliteSessions {
    /// Sessions that have run out go with every change.
    async fn change(&self, statement: Sql) -> Result<(), Unavailable> {
        let mut transaction = self.0.transaction().await?;
        transaction
            .execute(sql("DELETE FROM sessions WHERE expires_at_ms <= ?").bind(clock::now_ms()))
            .await?;
        transaction.execute(statement).await?;
        Ok(transaction.commit().await?)
    }
}

#[async_trait]
impl Sessions for SqliteSessions {
    async fn put(
        &self,
        token: &TokenHash,
        buyer: &Buyer,
        lasts: Duration,
    ) -> Result<(), Unavailable> {
        let insert =
            sql("INSERT INTO sessions (token_hash, buyer, expires_at_ms) VALUES (?, ?, ?)");
        let expires_at_ms = clock::now_ms() + clock::millis(lasts);
        self.change(insert.bind(&token[..]).bind(buyer.encode_to_vec()).bind(expires_at_ms)).await
    }

    async fn get(&self, token: &TokenHash) -> Result<Option<Buyer>, Unavailable> {
        let query = sql("SELECT buyer FROM sessions WHERE token_hash = ? AND expires_at_ms > ?");
        let query = query.bind(&token[..]).bind(clock::now_ms());
        let Some(row) = self.0.read().await?.fetch_optional(query).await? else { return Ok(None) };
        Ok(Buyer::decode(row.get::<&[u8]>("buyer")?).ok())
    }

    async fn remove(&self, token: &TokenHash) -> Result<(), Unavailable> {
        self.change(sql("DELETE FROM sessions WHERE token_hash = ?").bind(&token[..])).await
    }
}
