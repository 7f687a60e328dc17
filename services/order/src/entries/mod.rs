//! Entries in raffles and places on waiting lists. Both are a wish that waits, and both become
//! orders through the same admission as a purchase.

mod changes;
mod grant;
pub mod store;
mod waiting_list;

pub use grant::Grants;
use seckill_platform::database::Database;
use seckill_proto::{
    ChangeEntriesRequest, EntryList, EntryResults, GetEntriesRequest, ListEntriesRequest, MAX_PAGE,
    entries_server::Entries,
};
use tonic::Request;
pub use waiting_list::serve as serve_waiting_list;

use crate::{
    error::{Reply, Result, reply},
    ledger::Ledger,
    require::{require_in, require_page_limit},
};

pub struct EntriesService {
    pub ledger: Ledger,
    pub for_buyers: Database,
    /// Anybody may read a raffle's list.
    pub for_lists: Database,
}

impl EntriesService {
    async fn get(&self, request: GetEntriesRequest) -> Result<EntryList> {
        require_in("holders", request.holders.len() as i64, 1..=MAX_PAGE as i64)?;
        let mut snapshot = self.for_buyers.snapshot().await?;
        let mut entries =
            store::of_holders(&mut snapshot, request.sale_id, request.holders).await?;
        waiting_list::add_positions(&mut snapshot, request.sale_id, entries.iter_mut().collect())
            .await?;
        Ok(EntryList { entries })
    }

    async fn list(&self, request: ListEntriesRequest) -> Result<EntryList> {
        let ListEntriesRequest { sale_id, limit, after_ticket } = request;
        require_page_limit(limit)?;
        let mut connection = self.for_lists.read().await?;
        Ok(EntryList { entries: store::page(&mut connection, sale_id, after_ticket, limit).await? })
    }
}

#[tonic::async_trait]
impl Entries for EntriesService {
    async fn change_entries(&self, request: Request<ChangeEntriesRequest>) -> Reply<EntryResults> {
        reply(changes::make(&self.ledger, request.into_inner()).await)
    }

    async fn get_entries(&self, request: Request<GetEntriesRequest>) -> Reply<EntryList> {
        reply(self.get(request.into_inner()).await)
    }

    async fn list_entries(&self, request: Request<ListEntriesRequest>) -> Reply<EntryList> {
        reply(self.list(request.into_inner()).await)
    }
}
