//! Verifying an address with the token from its mail.

use seckill_proto::{Account, Event};

use super::deps::AccountDeps;
use crate::{error::Result, store::global::accounts};

pub async fn verify(deps: &AccountDeps, token: &str) -> Result<Account> {
    let account = deps.account_of_token(token, Event::VerifyEmail).await?;
    let mut transaction = deps.database.transaction().await?;
    accounts::mark_verified(&mut transaction, &account.id).await?;
    transaction.commit().await?;
    Ok(account)
}
