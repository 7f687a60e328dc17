//! Signing in with a code from a mail.

use std::time::Duration;

use seckill_platform::clock;
use seckill_proto::{Event, ProvenAccount, RequestCodeRequest, UseSignInCodeRequest};

use super::{deps::AccountDeps, ownership, register};
use crate::{
    error::Result,
    store::global::{account_mails, accounts, identities, sign_in_codes},
};

const GOOD_FOR: Duration = Duration::from_secs(600);

/// Within a minute of the last mail, that mail's code stands.
pub async fn request(deps: &AccountDeps, request: RequestCodeRequest) -> Result<()> {
    let new = register::new_account(&request.email, "", request.locale)?;
    let mut transaction = deps.database.transaction().await?;
    if request.may_register || accounts::by_email(&mut transaction, &new.email).await?.is_some() {
        let id = register::find_or_add(&mut transaction, &new).await?.account.id;
        if account_mails::request(&mut transaction, &id, Event::SignInCode).await? {
            let expires_at_ms = clock::now_ms() + clock::millis(GOOD_FOR);
            sign_in_codes::replace(&mut transaction, &id, expires_at_ms).await?;
        }
    }
    Ok(transaction.commit().await?)
}

/// For the mail.
pub(super) async fn current(deps: &AccountDeps, account_id: &str) -> Result<Option<String>> {
    let nonce =
        sign_in_codes::nonce(&mut deps.database.read().await?, account_id, clock::now_ms()).await?;
    Ok(nonce.map(|nonce| deps.tokens.code(account_id, nonce)))
}

pub async fn spend(deps: &AccountDeps, request: UseSignInCodeRequest) -> Result<ProvenAccount> {
    let (mut transaction, mut proven) =
        (deps.database.transaction().await?, ProvenAccount::default());
    let Some(locked) = accounts::lock_by_email(&mut transaction, &request.email).await? else {
        return Ok(proven);
    };
    if !request.may_register && register::is_unused(&locked) {
        let Some(identity) = &request.join else { return Ok(proven) };
        if identities::account_id(&mut transaction, identity).await?.is_some() {
            return Ok(proven);
        }
    }
    let id = locked.account.id.clone();
    let nonce = sign_in_codes::nonce(&mut transaction, &id, clock::now_ms()).await?;
    let typed = request.code.replace(|each: char| each.is_whitespace() || each == '-', "");
    // The few tries leave nothing to learn from how long this takes.
    if nonce.is_some_and(|nonce| deps.tokens.code(&id, nonce) == typed) {
        sign_in_codes::spend(&mut transaction, &id).await?;
        proven = ownership::prove(&mut transaction, locked).await?;
        if let Some(identity) = &request.join {
            identities::join(&mut transaction, identity, &id).await?;
        }
    } else {
        sign_in_codes::count_try(&mut transaction, &id).await?;
    }
    transaction.commit().await?;
    Ok(proven)
}
