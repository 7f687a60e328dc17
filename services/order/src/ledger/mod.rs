//! Everything that changes a sale's stock or orders, and the log that tells of it.

mod admission;
mod books;
mod commit;
mod consumer;
mod leases;
mod locked_sale;
mod log;
mod red_packet;
mod stocks;

use std::{sync::Arc, time::Duration};

pub use admission::check as check_reservations;
pub use commit::make_orders;
pub use consumer::KillHandler;
pub use locked_sale::LockedSale;
use seckill_platform::{
    database::Database,
    metrics::{Counters, Histogram, Metrics},
};
use seckill_proto::{
    Books, ChangeAllRequest, ChangeAllResponse, ChangeOrdersRequest, ChangeOrdersResponse,
    CommitResponse, CountBooksRequest, Event, HeartbeatRequest, HeartbeatResponse, KillMessage,
    LeaseWorkerRequest, LogPage, Named, ReadLogRequest, ReleaseWorkerRequest,
    ReleaseWorkerResponse, WorkerLease, ledger_server,
};
use tonic::Request;

use crate::{
    changes, codes, entries,
    error::{Reply, Result, reply},
    events::EventSink,
};

#[derive(Clone)]
pub struct Ledger {
    pub database: Database,
    events: Arc<dyn EventSink>,
    order_events: Counters,
    commit_sizes: Histogram,
    commit_seconds: Histogram,
    lease_lasts: Duration,
}

impl Ledger {
    pub fn new(
        database: Database,
        events: Arc<dyn EventSink>,
        lease_lasts: Duration,
        metrics: &Metrics,
    ) -> Self {
        Self {
            database,
            events,
            order_events: metrics.counters("order_events", "Committed order events", "event"),
            commit_sizes: metrics.sizes("commit_batch_size", "Reservations in one transaction"),
            commit_seconds: metrics.seconds("commit_seconds", "Time to commit one batch"),
            lease_lasts,
        }
    }

    pub async fn lock(&self, sale_id: i64) -> Result<LockedSale> {
        LockedSale::lock(self.database.transaction().await?, sale_id).await
    }

    /// Commits the changes to a sale with all that follows from them, and announces its new log record.
    pub async fn finish(&self, mut sale: LockedSale) -> Result<()> {
        if sale.rules.waiting_list {
            Box::pin(entries::serve_waiting_list(&mut sale)).await?;
        }
        if sale.rules.has_codes() {
            Box::pin(codes::issue(&mut sale)).await?;
        }
        let (transaction, record) = sale.write().await?;
        transaction.commit().await?;
        let Some(record) = record else { return Ok(()) };
        for run in record.orders.chunk_by(|a, b| a.event == b.event) {
            if let [first, ..] = run
                && first.event() != Event::Unspecified
            {
                self.order_events.add(first.event().name(), run.len());
            }
        }
        self.events.announce(record);
        Ok(())
    }
}

#[tonic::async_trait]
impl ledger_server::Ledger for Ledger {
    async fn commit(&self, request: Request<KillMessage>) -> Reply<CommitResponse> {
        let KillMessage { sale_id, reservations } = request.into_inner();
        admission::check(&reservations)?;
        let committed = self.commit_reservations(sale_id, reservations.iter().collect()).await;
        reply(committed.map(|()| CommitResponse {}))
    }

    async fn change_orders(
        &self,
        request: Request<ChangeOrdersRequest>,
    ) -> Reply<ChangeOrdersResponse> {
        reply(self.change_each(request.into_inner()).await)
    }

    async fn change_all(&self, request: Request<ChangeAllRequest>) -> Reply<ChangeAllResponse> {
        reply(self.change_page(request.into_inner()).await)
    }

    async fn heartbeat(&self, request: Request<HeartbeatRequest>) -> Reply<HeartbeatResponse> {
        reply(
            changes::beat(&self.database, request.get_ref().worker_number)
                .await
                .map(|()| HeartbeatResponse {}),
        )
    }

    async fn read_log(&self, request: Request<ReadLogRequest>) -> Reply<LogPage> {
        reply(log::read_page(&self.database, request.into_inner()).await)
    }

    async fn count_books(&self, request: Request<CountBooksRequest>) -> Reply<Books> {
        reply(books::count(&self.database, request.get_ref().sale_id).await)
    }

    async fn lease_worker(&self, request: Request<LeaseWorkerRequest>) -> Reply<WorkerLease> {
        reply(leases::lease(&self.database, request.into_inner().current, self.lease_lasts).await)
    }

    async fn release_worker(
        &self,
        request: Request<ReleaseWorkerRequest>,
    ) -> Reply<ReleaseWorkerResponse> {
        let released = leases::release(&self.database, request.into_inner()).await;
        reply(released.map(|()| ReleaseWorkerResponse {}))
    }
}
