//! Entries in the sale's raffle or on its waiting list. Each is in the database before it is answered.

use std::{collections::HashMap, sync::Arc};

use seckill_domain::{BuyerKey, Entry, EntryChange};

use super::context::SaleContext;
use crate::backends::{Unavailable, batcher::Batcher, order_client::CallError};

pub struct Entries {
    context: Arc<SaleContext>,
    changing: Batcher<EntryChange, Result<Entry, CallError>>,
    finding: Batcher<BuyerKey, Option<Entry>>,
}

impl Entries {
    pub(super) fn new(context: Arc<SaleContext>) -> Self {
        let (changing, finding) = (Batcher::new("change entries"), Batcher::new("find entries"));
        Self { context, changing, finding }
    }

    /// A buyer who is in already gets the entry that they have.
    pub async fn change(&self, change: EntryChange) -> Result<Entry, CallError> {
        let change_all = |context: Arc<SaleContext>, changes| async move {
            context.deps.order_client.change_entries(context.id(), changes).await
        };
        self.changing.enqueue(change, &self.context, change_all).answer().await?
    }

    /// The buyer's latest.
    pub async fn of(&self, buyer_key: BuyerKey) -> Result<Option<Entry>, Unavailable> {
        self.finding.enqueue(buyer_key, &self.context, find_all).answer().await
    }
}

async fn find_all(
    context: Arc<SaleContext>,
    keys: Vec<BuyerKey>,
) -> Result<Vec<Option<Entry>>, Unavailable> {
    let entries = context.deps.order_client.entries_of(context.id(), &keys).await?;
    let by_buyer: HashMap<BuyerKey, Entry> =
        entries.into_iter().map(|entry| (entry.reservation.buyer_key, entry)).collect();
    Ok(keys.iter().map(|key| by_buyer.get(key).cloned()).collect())
}
