//! Entries, and the facts that decide who may make one or buy.

use seckill_domain::{Buyer, BuyerKey, EligibilityFacts, Entry, EntryChange, SaleId, TicketId};
use seckill_proto::{
    ChangeEntriesRequest, EntryResult, GetEntriesRequest, GetStandingsRequest, ListEntriesRequest,
    Malformed, convert_all, entry_result::Kind,
};

use super::{channel::OrderClient, error::CallError};
use crate::backends::Unavailable;

fn outcome(result: EntryResult) -> Result<Entry, CallError> {
    match result.kind.ok_or(Malformed("kind"))? {
        Kind::Done(entry) => Ok(entry.try_into()?),
        Kind::Refused(refusal) => Err(refusal.into()),
    }
}

impl OrderClient {
    /// One transaction, with one result for each change.
    pub async fn change_entries(
        &self,
        sale_id: SaleId,
        changes: Vec<EntryChange>,
    ) -> Result<Vec<Result<Entry, CallError>>, Unavailable> {
        let changes = changes.into_iter().map(Into::into).collect();
        let request = ChangeEntriesRequest { sale_id: sale_id.0, changes };
        let results = self.entries().change_entries(request).await?.into_inner().results;
        Ok(results.into_iter().map(outcome).collect())
    }

    /// Leaves out the buyers who have none.
    pub async fn entries_of(
        &self,
        sale_id: SaleId,
        buyer_keys: &[BuyerKey],
    ) -> Result<Vec<Entry>, Unavailable> {
        let holders = buyer_keys.iter().map(Vec::from).collect();
        let request = GetEntriesRequest { sale_id: sale_id.0, holders };
        Ok(convert_all(self.entries().get_entries(request).await?.into_inner().entries)?)
    }

    /// By ticket.
    pub async fn list_entries(
        &self,
        sale_id: SaleId,
        after: Option<TicketId>,
        limit: usize,
    ) -> Result<Vec<Entry>, CallError> {
        let after_ticket = after.unwrap_or_default().0;
        let request = ListEntriesRequest { sale_id: sale_id.0, limit: limit as i64, after_ticket };
        Ok(convert_all(self.entries().list_entries(request).await?.into_inner().entries)?)
    }

    /// One for each buyer, in order.
    pub async fn eligibility_facts(
        &self,
        sale_id: SaleId,
        buyers: Vec<Buyer>,
        without_orders: bool,
    ) -> Result<Vec<EligibilityFacts>, Unavailable> {
        let buyers = buyers.into_iter().map(Into::into).collect();
        let request = GetStandingsRequest { sale_id: sale_id.0, buyers, without_orders };
        let facts = self.lists().get_standings(request).await?.into_inner().standings;
        Ok(facts.into_iter().map(Into::into).collect())
    }
}
