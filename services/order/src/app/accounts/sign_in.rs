//! Checking a password, and signing out everywhere.

use seckill_proto::Account;

use super::deps::AccountDeps;
use crate::{error::Result, store::global::accounts};

/// `None` for an unknown address and for a wrong password alike.
pub async fn check_password(
    deps: &AccountDeps,
    email: &str,
    password: String,
) -> Result<Option<Account>> {
    // First, so that a flood that is refused costs the database nothing.
    let slot = deps.hasher.queue_slot()?;
    let stored = accounts::by_email(&mut deps.database.read().await?, email).await?;
    let (account, hash) = stored.map(|stored| (stored.account, stored.password_hash)).unzip();
    let matches = slot.verify(password, hash).await?;
    Ok(account.filter(|_| matches))
}

/// Gives the account with its new generation. The sessions of earlier ones are the gateway's to end.
pub async fn end_sessions(deps: &AccountDeps, id: &str) -> Result<Account> {
    let id = deps.account(id).await?.id;
    let mut transaction = deps.database.transaction().await?;
    accounts::raise_generation(&mut transaction, &id).await?;
    transaction.commit().await?;
    deps.account(&id).await
}
