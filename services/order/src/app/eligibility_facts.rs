//! The facts by which a gateway decides whether buyers are eligible.

use std::collections::HashMap;

use seckill_domain::{
    Buyer, BuyerKey, BuyerKind, EligibilityFacts, EntryState, SaleId, limits::MAX_PAGE,
    require::require_in,
};
use seckill_platform::database::{Connection, Database};

use crate::{
    error::Result,
    store::{
        global::accounts,
        sale::{entries, list_members::Members, orders},
    },
};

/// One for each buyer, in order. What they say of orders and entries is of one instant.
pub async fn find(
    database: &Database,
    sale_id: SaleId,
    buyers: &[Buyer],
    without_orders: bool,
) -> Result<Vec<EligibilityFacts>> {
    require_in("buyers", buyers.len() as i64, 1..=MAX_PAGE as i64)?;
    let buyer_keys: Vec<BuyerKey> = buyers.iter().map(Buyer::key).collect();
    let local = buyers.iter().filter(|buyer| buyer.kind == BuyerKind::Account);
    let account_ids = local.map(|buyer| buyer.id.as_str()).collect();

    let mut connection =
        if without_orders { database.read().await? } else { database.snapshot().await? };
    let members = Members::among(&mut connection, sale_id, buyers.iter()).await?;
    let accounts = accounts::verified_and_created(&mut connection, account_ids).await?;
    let mut by_buyer = HashMap::new();
    if !without_orders {
        by_buyer = conduct(&mut connection, sale_id, &buyer_keys).await?;
    }

    let facts = |(buyer, buyer_key): (&Buyer, &BuyerKey)| {
        let account = accounts.get(&buyer.id).filter(|_| buyer.kind == BuyerKind::Account);
        EligibilityFacts {
            blocked: members.blocks(buyer),
            invited_by_id: members.invites(&buyer.id),
            invited_by_email: buyer.email.as_ref().is_some_and(|email| members.invites(email)),
            verified: account.is_some_and(|(verified, _)| *verified),
            account_created_at_ms: account.map(|(_, created_at_ms)| *created_at_ms),
            ..by_buyer.get(buyer_key).copied().unwrap_or_default()
        }
    };
    Ok(buyers.iter().zip(&buyer_keys).map(facts).collect())
}

async fn conduct(
    snapshot: &mut Connection,
    sale_id: SaleId,
    buyer_keys: &[BuyerKey],
) -> Result<HashMap<BuyerKey, EligibilityFacts>> {
    let mut by_buyer = orders::facts_of_buyers(snapshot, sale_id, buyer_keys).await?;
    for entry in entries::of_buyers(snapshot, sale_id, buyer_keys).await? {
        by_buyer.entry(entry.reservation.buyer_key).or_default().waiting =
            entry.state == EntryState::Waiting;
    }
    Ok(by_buyer)
}
