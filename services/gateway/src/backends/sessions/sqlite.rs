use std::{collections::HashMap, time::Duration};

use async_trait::async_trait;
use prost::Message;
use seckill_platform::{
    clock::{millis, now_ms},
    database::{Database, DatabaseError, Sql, sql},
};
use seckill_proto::Session;

use super::{Sessions, TokenHash, account_of};
use crate::backends::Unavailable;

pub struct SqliteSessions(pub Database);

impl From<DatabaseError> for Unavailable {
    fn from(error: DatabaseError) -> Self {
        Self::new("the database cannot answer", error)
    }
}

impl SqliteSessions {
    /// What has run out goes with every change.
    async fn change(&self, statement: Sql) -> Result<(), Unavailable> {
        let mut transaction = self.0.transaction().await?;
        for delete in ["DELETE FROM sessions", "DELETE FROM session_floors"] {
            transaction
                .execute(sql(delete).push(" WHERE expires_at_ms <= ?").bind(now_ms()))
                .await?;
        }
        transaction.execute(statement).await?;
        Ok(transaction.commit().await?)
    }
}

#[async_trait]
impl Sessions for SqliteSessions {
    async fn put(
        &self,
        token: &TokenHash,
        session: &Session,
        lasts: Duration,
    ) -> Result<(), Unavailable> {
        let insert =
            sql("INSERT INTO sessions (token_hash, session, expires_at_ms, account_id, generation)
            VALUES (?, ?, ?, ?, ?)");
        let insert =
            insert.bind(&token[..]).bind(session.encode_to_vec()).bind(now_ms() + millis(lasts));
        self.change(insert.bind(account_of(session)).bind(session.generation)).await
    }

    async fn get(&self, tokens: &[TokenHash]) -> Result<Vec<Option<Session>>, Unavailable> {
        let query = sql("SELECT token_hash, session FROM sessions s WHERE expires_at_ms > ? AND NOT EXISTS (
                SELECT 1 FROM session_floors f
                WHERE f.account_id = s.account_id AND f.generation > s.generation AND f.expires_at_ms > ?
            ) AND token_hash IN ");
        let query = query.bind(now_ms()).bind(now_ms()).list(tokens.iter().map(|token| &token[..]));
        let rows = self
            .0
            .read()
            .await?
            .fetch_as(query, |row| Ok((row.get("token_hash")?, row.get("session")?)))
            .await?;
        let found: HashMap<Vec<u8>, Vec<u8>> = rows.into_iter().collect();
        Ok(tokens.iter().map(|token| Session::decode(&**found.get(&token[..])?).ok()).collect())
    }

    async fn remove(&self, token: &TokenHash) -> Result<(), Unavailable> {
        self.change(sql("DELETE FROM sessions WHERE token_hash = ?").bind(&token[..])).await
    }

    async fn set_floor(
        &self,
        account_id: &str,
        generation: i64,
        lasts: Duration,
    ) -> Result<(), Unavailable> {
        let replace = sql(
            "REPLACE INTO session_floors (account_id, generation, expires_at_ms) VALUES (?, ?, ?)",
        );
        self.change(replace.bind(account_id).bind(generation).bind(now_ms() + millis(lasts)))
            .await?;
        // They hold the address, which an erasure must not leave behind.
        self.change(
            sql("DELETE FROM sessions WHERE account_id = ? AND generation < ?")
                .bind(account_id)
                .bind(generation),
        )
        .await
    }
}
