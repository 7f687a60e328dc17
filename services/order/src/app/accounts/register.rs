//! A new account. It also asks for the mail that verifies the address.

use seckill_domain::{
    Refusal,
    limits::MAX_LOCALE_BYTES,
    require::{require, require_line},
    validation,
};
use seckill_platform::{
    database::{Connection, DatabaseError},
    email,
};
use seckill_proto::{Account, Event, RegisterRequest};
use uuid::Uuid;

use super::deps::AccountDeps;
use crate::{
    error::{Error, Result},
    store::global::{
        account_mails,
        accounts::{self, StoredAccount},
    },
};

const MAX_NAME_CHARS: usize = 200;

pub(super) fn new_account(email: &str, name: &str, locale: Option<String>) -> Result<Account> {
    let account = Account {
        id: Uuid::new_v4().to_string(),
        email: email.trim().to_owned(),
        name: name.trim().to_owned(),
        locale,
        verified: false,
        generation: 1,
    };
    require(email::is_valid(&account.email), || "email: is not a mail address".into())?;
    require_line("name", &account.name, MAX_NAME_CHARS)?;
    require(account.locale().len() <= MAX_LOCALE_BYTES, || {
        "locale: write a tag such as en or zh-CN".into()
    })?;
    Ok(account)
}

/// Gives the address's account, locked. One that is made here has no password.
pub(super) async fn find_or_add(
    transaction: &mut Connection,
    new: &Account,
) -> Result<StoredAccount> {
    if accounts::by_email(transaction, &new.email).await?.is_none() {
        match accounts::insert(transaction, new, "").await {
            Err(DatabaseError::Duplicate) => {}
            inserted => inserted?,
        }
    }
    accounts::lock_by_email(transaction, &new.email).await?.ok_or(Error::Busy("sign-ins"))
}

/// Asking for a code makes such an account, which must not keep its owner from registering.
pub(super) fn is_unused(stored: &StoredAccount) -> bool {
    !stored.account.verified && stored.password_hash.is_empty()
}

pub async fn register(deps: &AccountDeps, request: RegisterRequest) -> Result<Account> {
    let account = new_account(&request.email, &request.name, request.locale)?;
    validation::check_password(&request.password)?;
    let hash = deps.hasher.queue_slot()?.hash(request.password).await?;
    let mut transaction = deps.database.transaction().await?;
    if accounts::by_email(&mut transaction, &account.email).await?.is_some_and(|it| is_unused(&it))
        && let Some(unused) =
            accounts::lock_by_email(&mut transaction, &account.email).await?.filter(is_unused)
    {
        accounts::delete(&mut transaction, &[unused.account.id]).await?;
    }
    match accounts::insert(&mut transaction, &account, &hash).await {
        Err(DatabaseError::Duplicate) => {
            let detail = "email: an account with this address exists";
            return Err(Refusal::conflict("email_taken", detail).into());
        }
        inserted => inserted?,
    }
    // No such address can exist (RFC 2606). Rehearsals use them.
    if !account.email.ends_with(".invalid") {
        account_mails::request(&mut transaction, &account.id, Event::VerifyEmail).await?;
    }
    transaction.commit().await?;
    Ok(account)
}
