//! The mails that verify an address, reset a password or bring a code, on their way to the notification service.

use seckill_platform::clock;
use seckill_proto::{AccountMail, Event, PreparedMail};

use super::{codes, deps::AccountDeps};
use crate::{
    error::Result,
    store::global::{
        account_mails,
        accounts::{self, StoredAccount},
    },
};

/// Answers alike whether or not the address has an account.
pub async fn request(deps: &AccountDeps, email: &str, event: Event) -> Result<()> {
    let stored = accounts::by_email(&mut deps.database.read().await?, email).await?;
    if let Some(stored) = stored {
        let mut transaction = deps.database.transaction().await?;
        account_mails::request(&mut transaction, &stored.account.id, event).await?;
        transaction.commit().await?;
    }
    Ok(())
}

/// Notes which requests the notification service has stored, and gives it the next ones.
pub async fn take(deps: &AccountDeps, stored: Vec<AccountMail>) -> Result<Vec<AccountMail>> {
    for mail in stored {
        let mut transaction = deps.database.transaction().await?;
        account_mails::mark_taken(&mut transaction, mail).await?;
        transaction.commit().await?;
    }
    Ok(account_mails::not_taken(&mut deps.database.read().await?).await?)
}

/// The token's time runs from now, so a mail that was held up still works.
pub async fn prepare(deps: &AccountDeps, mail: AccountMail) -> Result<PreparedMail> {
    if mail.event() == Event::SignInCode {
        let Some(token) = codes::current(deps, &mail.account_id).await? else {
            return Ok(PreparedMail::default());
        };
        return Ok(PreparedMail {
            account: deps.find(&mail.account_id).await?.map(|it| it.account),
            token,
        });
    }
    let is_open = |stored: &StoredAccount| match mail.event() {
        Event::VerifyEmail => !stored.account.verified,
        _ => stored.account.generation == 1 || stored.password_set_at_ms <= mail.requested_at_ms,
    };
    let account = deps.find(&mail.account_id).await?.filter(is_open).map(|stored| stored.account);
    let token =
        account.as_ref().map(|account| deps.tokens.issue(account, mail.event(), clock::now_ms()));
    Ok(PreparedMail { account, token: token.unwrap_or_default() })
}
