//! Erasing a buyer's personal data.

use seckill_api::{Erased, Whom};
use seckill_domain::Refusal;

use crate::{
    app::{error::Result, state::App},
    backends::order_client::BuyerToErase,
};

pub async fn erase(app: &App, operator: &str, whom: Whom) -> Result<Erased> {
    let buyer = match (whom.buyer, whom.email) {
        (Some(id), None) => BuyerToErase::Id(id),
        (None, Some(email)) => BuyerToErase::Email(email),
        _ => return Err(Refusal::invalid("buyer: give either it or email").into()),
    };
    let erase = |dry_run| app.order_client.erase_buyer(operator, buyer.clone(), dry_run);
    // The sessions end first: once the account is gone, a second try could not find them.
    for account_id in erase(true).await?.account_ids {
        app.identity.end_sessions_below(&account_id, i64::MAX).await?;
    }
    let erasure = erase(false).await?;
    Ok(Erased { orders: erasure.orders, accounts: erasure.account_ids.len() })
}
