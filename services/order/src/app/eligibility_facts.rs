//! The facts by which a gateway decides whether buyers are eligible.

use seckill_domain::{
    Buyer, BuyerKey, BuyerKind, EligibilityFacts, EntryState, SaleId, limits::MAX_PAGE,
    require::require_in,
};
use seckill_platform::database::Database;

use crate::{
    error::Result,
    store::{
        global::accounts,
        sale::{entries, list_members::Members, orders},
    },
};

/// One for each buyer, in order, and all of one instant.
pub async fn find(
    database: &Database,
    sale_id: SaleId,
    buyers: &[Buyer],
) -> Result<Vec<EligibilityFacts>> {
    require_in("buyers", buyers.len() as i64, 1..=MAX_PAGE as i64)?;
    let buyer_keys: Vec<BuyerKey> = buyers.iter().map(Buyer::key).collect();
    let local = buyers.iter().filter(|buyer| buyer.kind == BuyerKind::Account);
    let account_ids = local.map(|buyer| buyer.id.as_str()).collect();

    let mut snapshot = database.snapshot().await?;
    let members = Members::among(&mut snapshot, sale_id, buyers.iter()).await?;
    let accounts = accounts::verified_and_created(&mut snapshot, account_ids).await?;
    let mut by_buyer = orders::facts_of_buyers(&mut snapshot, sale_id, &buyer_keys).await?;
    for entry in entries::of_buyers(&mut snapshot, sale_id, &buyer_keys).await? {
        by_buyer.entry(entry.reservation.buyer_key).or_default().waiting =
            entry.state == EntryState::Waiting;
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
