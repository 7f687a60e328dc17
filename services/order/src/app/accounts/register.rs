//! A new account. It also asks for the mail that verifies the address.

use seckill_domain::{
    Refusal,
    limits::MAX_LOCALE_BYTES,
    require::{require, require_line},
    validation,
};
use seckill_platform::{database::DatabaseError, email};
use seckill_proto::{Account, Event, RegisterRequest};
use uuid::Uuid;

use super::deps::AccountDeps;
use crate::{
    error::Result,
    store::global::{account_mails, accounts},
};

const MAX_NAME_CHARS: usize = 200;

pub async fn register(deps: &AccountDeps, request: RegisterRequest) -> Result<Account> {
    let account = Account {
        id: Uuid::new_v4().to_string(),
        email: request.email.trim().to_owned(),
        name: request.name.trim().to_owned(),
        locale: request.locale,
        verified: false,
        generation: 1,
    };
    require(email::is_valid(&account.email), || "email: is not a mail address".into())?;
    require_line("name", &account.name, MAX_NAME_CHARS)?;
    require(account.locale().len() <= MAX_LOCALE_BYTES, || {
        "locale: write a tag such as en or zh-CN".into()
    })?;
    validation::check_password(&request.password)?;
    let hash = deps.hasher.queue_slot()?.hash(request.password).await?;
    let mut transaction = deps.database.transaction().await?;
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
