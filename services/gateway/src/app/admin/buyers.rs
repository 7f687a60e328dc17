//! A buyer's personal data: their sign-ins, and erasing it all.

use seckill_api::{Erased, SignIns, Whom};
use seckill_domain::{Buyer, BuyerKey, BuyerKind, Refusal};

use crate::{
    app::{error::Result, state::App},
    backends::order_client::BuyerToErase,
};

pub async fn erase(app: &App, operator: &str, whom: Whom) -> Result<Erased> {
    let buyer = match (whom.buyer, whom.email) {
        (Some(id), None) => BuyerToErase::Id(id),
        (None, Some(email)) => BuyerToErase::Email(email),
        _ => return Err(not_one_of_two().into()),
    };
    let erase = |dry_run| app.order_client.erase_buyer(operator, buyer.clone(), dry_run);
    // The sessions end first: once the account is gone, a second try could not find them.
    for account_id in erase(true).await?.account_ids {
        app.identity.end_sessions_below(&account_id, i64::MAX).await?;
    }
    let erasure = erase(false).await?;
    Ok(Erased { orders: erasure.orders, accounts: erasure.account_ids.len() })
}

fn not_one_of_two() -> Refusal {
    Refusal::invalid("buyer: give either it or email")
}

/// An operator does not say which kind of buyer an id is.
pub(super) fn keys_of(id: &str) -> [BuyerKey; 2] {
    [BuyerKind::Shop, BuyerKind::Account].map(|kind| Buyer::key_of(kind.name(), id))
}

pub async fn sign_ins(app: &App, Whom { buyer, email }: Whom) -> Result<SignIns> {
    if buyer.is_some() == email.is_some() {
        return Err(not_one_of_two().into());
    }
    let keys: Vec<_> = buyer.iter().flat_map(|id| keys_of(id)).collect();
    Ok(SignIns { items: app.order_client.list_sign_ins(&keys, email).await? })
}
