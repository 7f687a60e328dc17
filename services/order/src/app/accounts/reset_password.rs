//! Setting a new password with the token from a mail.

use seckill_domain::validation;
use seckill_proto::{Account, Event};

use super::{deps::AccountDeps, tokens::bad_token};
use crate::{
    error::Result,
    store::global::{accounts, identities},
};

/// A dry run gives the account as it would be, and changes nothing.
pub async fn reset(
    deps: &AccountDeps,
    token: &str,
    password: String,
    dry_run: bool,
) -> Result<Account> {
    let mut account = deps.account_of_token(token, Event::ResetPassword).await?;
    account.generation += 1;
    validation::check_password(&password)?;
    if dry_run {
        return Ok(account);
    }
    let hash = deps.hasher.queue_slot()?.hash(password).await?;
    let mut transaction = deps.database.transaction().await?;
    accounts::mark_verified(&mut transaction, &account.id).await?;
    if !accounts::set_password(&mut transaction, &account, &hash).await? {
        return Err(bad_token().into());
    }
    // A reset shuts everybody else out. The owner's identities join again, with the same proof as before.
    identities::delete_of(&mut transaction, &account.id).await?;
    transaction.commit().await?;
    Ok(account)
}
