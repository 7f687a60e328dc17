//! What follows when somebody shows that an address is theirs.

use seckill_platform::database::Connection;
use seckill_proto::ProvenAccount;

use crate::{
    error::Result,
    store::global::accounts::{self, StoredAccount},
};

/// Anybody can register a stranger's address and wait. So a password that was set without proof goes.
pub async fn prove(transaction: &mut Connection, locked: StoredAccount) -> Result<ProvenAccount> {
    let mut account = locked.account;
    let is_taken_over = !account.verified && !locked.password_hash.is_empty();
    if is_taken_over {
        account.generation += 1;
        accounts::set_password(transaction, &account, "").await?;
    }
    accounts::mark_verified(transaction, &account.id).await?;
    account.verified = true;
    Ok(ProvenAccount { account: Some(account), is_taken_over })
}
