//! What follows when somebody shows that an address is theirs.

use std::time::Duration;

use seckill_platform::{clock, database::Connection};
use seckill_proto::ProvenAccount;

use crate::{
    error::Result,
    store::global::accounts::{self, StoredAccount},
};

/// Longer than any session lasts.
const SESSIONS_GONE_AFTER: Duration = Duration::from_secs(2 * 24 * 3600);

/// Anybody can register a stranger's address and wait. So a password that was set without proof goes.
pub async fn prove(
    transaction: &mut Connection,
    mut locked: StoredAccount,
) -> Result<ProvenAccount> {
    if !locked.account.verified && !locked.password_hash.is_empty() {
        locked.account.generation += 1;
        (locked.password_hash, locked.password_set_at_ms) = (String::new(), clock::now_ms());
        accounts::set_password(transaction, &locked.account, "").await?;
    }
    accounts::mark_verified(transaction, &locked.account.id).await?;
    locked.account.verified = true;
    Ok(proven(locked))
}

/// Every sign-in soon after a takeover reports it, since the first may have failed to end the sessions.
pub fn proven(stored: StoredAccount) -> ProvenAccount {
    let is_taken_over = stored.password_hash.is_empty()
        && stored.account.generation > 1
        && clock::now_ms() < stored.password_set_at_ms + clock::millis(SESSIONS_GONE_AFTER);
    ProvenAccount { account: Some(stored.account), is_taken_over }
}
