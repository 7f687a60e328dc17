//! Entries in the sale's raffle or on its waiting list. Each is in the database before it is answered.

use std::{collections::HashMap, sync::Arc};

use seckill_proto::{
    ChangeEntriesRequest, Entry, EntryChange, EntryResult, GetEntriesRequest, entry_change::Kind,
    entry_result,
};

use super::{ChangeError, Desk, Wish};
use crate::{Unavailable, gate::Holder};

impl Desk {
    /// The buyer's entry, and whether it is new.
    pub async fn enter(
        self: &Arc<Self>,
        wish: Wish<'_>,
        now_ms: i64,
    ) -> Result<(Entry, bool), ChangeError> {
        let wish = wish.into_reservation(self.parts.ids.next(now_ms)?, now_ms);
        let id = wish.order_id;
        let entry = self.change_entry(Kind::Enter(wish)).await?;
        let is_new = entry.wish.as_ref().is_some_and(|wish| wish.order_id == id);
        Ok((entry, is_new))
    }

    pub async fn withdraw(self: &Arc<Self>, holder: Holder) -> Result<Entry, ChangeError> {
        self.change_entry(Kind::Withdraw(holder.into())).await
    }

    pub async fn entry_of(self: &Arc<Self>, holder: Holder) -> Result<Option<Entry>, Unavailable> {
        self.finding_entries.enqueue(holder, self, Self::find_entries).answer().await
    }

    async fn change_entry(self: &Arc<Self>, kind: Kind) -> Result<Entry, ChangeError> {
        let ticket = self.changing_entries.enqueue(
            EntryChange { kind: Some(kind) },
            self,
            Self::change_entries,
        );
        match ticket.answer().await?.kind {
            Some(entry_result::Kind::Done(entry)) => Ok(entry),
            Some(entry_result::Kind::Refused(refusal)) => Err(refusal.into()),
            None => {
                Err(Unavailable::new("the order service cannot answer", "an empty result").into())
            }
        }
    }

    async fn change_entries(
        self: Arc<Self>,
        changes: Vec<EntryChange>,
    ) -> Result<Vec<EntryResult>, Unavailable> {
        let request = ChangeEntriesRequest { sale_id: self.sale_id(), changes };
        Ok(self.parts.upstream.entries().change_entries(request).await?.into_inner().results)
    }

    async fn find_entries(
        self: Arc<Self>,
        holders: Vec<Holder>,
    ) -> Result<Vec<Option<Entry>>, Unavailable> {
        let request = GetEntriesRequest {
            sale_id: self.sale_id(),
            holders: holders.iter().map(Vec::from).collect(),
        };
        let entries =
            self.parts.upstream.entries().get_entries(request).await?.into_inner().entries;
        let by_holder: HashMap<&[u8], &Entry> =
            entries.iter().map(|entry| (entry.holder(), entry)).collect();
        Ok(holders.iter().map(|holder| by_holder.get(&holder[..]).copied().cloned()).collect())
    }
}
