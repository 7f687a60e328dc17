//! Asking for a mail before a sale starts, and taking that back, many to a transaction.

use std::collections::HashMap;

use seckill_domain::{
    Announcement, AnnouncementKind, Audience, Buyer, BuyerKey, SaleId, require::require_page_of_ids,
};
use seckill_platform::database::Database;

use super::new_id::new_id;
use crate::{
    error::Result,
    ledger::Ledger,
    store::sale::{
        announcements,
        reminders::{self, Which},
    },
};

#[derive(Default)]
pub struct Wishes {
    /// `None` takes a buyer's reminder back.
    pub by_buyer: HashMap<BuyerKey, Option<Buyer>>,
    pub unsubscribed_ids: Vec<i64>,
}

/// The lock orders this with the job. The sale itself does not change, so no gateway fetches it again.
pub async fn change(ledger: &Ledger, sale_id: SaleId, mut wishes: Wishes) -> Result<()> {
    let mut sale = ledger.lock(sale_id).await?;
    let transaction = &mut sale.transaction;
    let gone: Vec<_> =
        wishes.by_buyer.extract_if(|_, buyer| buyer.is_none()).map(|(key, _)| key).collect();
    let wanted = Vec::from_iter(wishes.by_buyer.keys().copied());
    let removed = reminders::take_back(transaction, sale_id, Which::OfBuyers(&gone)).await?
        + reminders::take_back(transaction, sale_id, Which::WithIds(&wishes.unsubscribed_ids))
            .await?;
    let restored = reminders::want_again(transaction, sale_id, &wanted).await?;
    for known in reminders::among(transaction, sale_id, &wanted).await? {
        wishes.by_buyer.remove(&known);
    }
    let new: Vec<_> = wishes
        .by_buyer
        .into_iter()
        .filter_map(|(key, buyer)| Some((new_id(), key, buyer?)))
        .collect();
    if new.is_empty() && removed + restored == 0 {
        return Ok(());
    }
    let first =
        Announcement::of(sale_id, AnnouncementKind::Reminder, Audience::Reminders, sale.now_ms);
    let mut work = announcements::find(transaction, sale_id, first.id).await?.unwrap_or(first);
    (work.total, work.is_open) = (work.total + new.len() as i64 + restored - removed, true);
    reminders::insert(transaction, sale_id, new).await?;
    announcements::save(transaction, &work).await?;
    Ok(sale.transaction.commit().await?)
}

pub async fn find(
    database: &Database,
    sale_id: SaleId,
    buyer_keys: &[BuyerKey],
) -> Result<Vec<BuyerKey>> {
    require_page_of_ids(buyer_keys)?;
    Ok(reminders::among(&mut database.read().await?, sale_id, buyer_keys).await?)
}
