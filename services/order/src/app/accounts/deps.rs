//! What the use cases of accounts share.

use seckill_domain::Refusal;
use seckill_platform::{clock, database::Database, secret::Secret};
use seckill_proto::{Account, Event};

use super::{
    hasher::Hasher,
    tokens::{Tokens, bad_token},
};
use crate::{
    error::Result,
    store::global::accounts::{self, StoredAccount},
};

pub struct AccountDeps {
    pub(super) database: Database,
    pub(super) hasher: Hasher,
    pub(super) tokens: Tokens,
}

impl AccountDeps {
    pub fn new(database: Database, secret: &Secret) -> Self {
        Self { database, hasher: Hasher::default(), tokens: Tokens::new(secret) }
    }

    pub async fn account(&self, id: &str) -> Result<Account> {
        Ok(self.find(id).await?.ok_or(Refusal::not_found("account"))?.account)
    }

    pub(super) async fn find(&self, id: &str) -> Result<Option<StoredAccount>> {
        Ok(accounts::by_id(&mut self.database.read().await?, id).await?)
    }

    /// Whoever has a token has read a mail to the address, so either kind verifies it.
    pub(super) async fn account_of_token(&self, token: &str, purpose: Event) -> Result<Account> {
        let token = token.trim();
        let account = self.find(Tokens::account_id(token)).await?.map(|stored| stored.account);
        let account = account
            .filter(|account| self.tokens.is_valid(token, account, purpose, clock::now_ms()));
        Ok(Account { verified: true, ..account.ok_or_else(bad_token)? })
    }
}
