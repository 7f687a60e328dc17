//! Signing in as somebody whom an OpenID Connect provider vouches for.

use seckill_domain::Refusal;
use seckill_proto::{ProvenAccount, UseIdentityRequest};

use super::{deps::AccountDeps, ownership, register};
use crate::{
    error::Result,
    store::global::{accounts, identities},
};

/// An identity stays with its account, whatever address the provider gives later.
pub async fn sign_in(deps: &AccountDeps, request: UseIdentityRequest) -> Result<ProvenAccount> {
    let UseIdentityRequest { identity, verified_email, name, locale } = request;
    let identity = identity.ok_or(Refusal::invalid("identity: it is missing"))?;
    let known = identities::account_id(&mut deps.database.read().await?, &identity).await?;
    if let Some(id) = known {
        let stored = accounts::by_id(&mut deps.database.read().await?, &id).await?;
        return Ok(ownership::proven(stored.ok_or(Refusal::not_found("account"))?));
    }
    let Some(email) = verified_email else { return Ok(ProvenAccount::default()) };
    // A flaw in a claim that only serves the mail must not cost the buyer the sign-in.
    let new = register::new_account(&email, &name, locale)
        .or_else(|_| register::new_account(&email, "", None))?;
    let mut transaction = deps.database.transaction().await?;
    let locked = register::find_or_add(&mut transaction, &new).await?;
    identities::join(&mut transaction, &identity, &locked.account.id).await?;
    let proven = ownership::prove(&mut transaction, locked).await?;
    transaction.commit().await?;
    Ok(proven)
}
