//! `seckill.v1.Entries`.

use seckill_domain::{BuyerKey, SaleId, TicketId, limits::MAX_PAGE, require::require_in};
use seckill_platform::database::Database;
use seckill_proto::{
    ChangeEntriesRequest, EntryList, EntryResult, EntryResults, GetEntriesRequest,
    ListEntriesRequest, Malformed, convert_all, entries_server::Entries, entry_result::Kind,
    into_all,
};
use tonic::Request;

use super::{
    batch::Batch,
    reply::{Reply, invalid, reply},
};
use crate::{
    app::{change_entries, read_entries},
    error::Error,
    ledger::Ledger,
};

pub struct EntriesService {
    pub ledger: Ledger,
    pub for_buyers: Database,
    /// Anybody may read a raffle's list.
    pub for_lists: Database,
}

#[tonic::async_trait]
impl Entries for EntriesService {
    async fn change_entries(&self, request: Request<ChangeEntriesRequest>) -> Reply<EntryResults> {
        let ChangeEntriesRequest { sale_id, changes } = request.into_inner();
        require_in("changes", changes.len() as i64, 1..=MAX_PAGE as i64).map_err(Error::from)?;
        let (batch, changes) = Batch::read(changes);
        let outcomes = change_entries::change(&self.ledger, SaleId(sale_id), changes).await?;
        let results = batch.answer(outcomes).map(|outcome| EntryResult {
            kind: Some(match outcome {
                Ok(entry) => Kind::Done(entry.into()),
                Err(error) => Kind::Refused(error.into()),
            }),
        });
        reply(EntryResults { results: results.collect() })
    }

    async fn get_entries(&self, request: Request<GetEntriesRequest>) -> Reply<EntryList> {
        let GetEntriesRequest { sale_id, holders } = request.into_inner();
        let buyer_keys: Vec<BuyerKey> =
            convert_all(holders).map_err(|_| invalid(Malformed("holders")))?;
        let entries =
            read_entries::of_buyers(&self.for_buyers, SaleId(sale_id), &buyer_keys).await?;
        reply(EntryList { entries: into_all(entries) })
    }

    async fn list_entries(&self, request: Request<ListEntriesRequest>) -> Reply<EntryList> {
        let ListEntriesRequest { sale_id, limit, after_ticket } = request.into_inner();
        let entries =
            read_entries::page(&self.for_lists, SaleId(sale_id), TicketId(after_ticket), limit);
        reply(EntryList { entries: into_all(entries.await?) })
    }
}
