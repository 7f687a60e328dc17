//! `seckill.v1.Ledger`.

use std::time::Duration;

use seckill_domain::{ChangeOutcome, OrderId, SaleId};
use seckill_proto::{
    Books, ChangeAllRequest, ChangeAllResponse, ChangeOrdersRequest, ChangeOrdersResponse,
    ChangeResult, CommitResponse, CountBooksRequest, HeartbeatRequest, HeartbeatResponse,
    KillMessage, LeaseWorkerRequest, LogPage, ReadLogRequest, ReleaseWorkerRequest,
    ReleaseWorkerResponse, WorkerLease, change_result::Kind, convert_all, ledger_server, required,
};
use tokio::sync::Semaphore;
use tonic::Request;

use super::{
    batch::Batch,
    reply::{Reply, invalid, reply},
};
use crate::{
    app::{
        change_all_orders, change_orders, commit_reservations, count_books, heartbeat,
        lease_worker, read_log,
    },
    ledger::Ledger,
};

pub struct LedgerService {
    pub ledger: Ledger,
    pub lease_lasts: Duration,
    pub audits: Semaphore,
}

#[tonic::async_trait]
impl ledger_server::Ledger for LedgerService {
    async fn commit(&self, request: Request<KillMessage>) -> Reply<CommitResponse> {
        let KillMessage { sale_id, reservations } = request.into_inner();
        let reservations = convert_all(reservations).map_err(invalid)?;
        commit_reservations::check_and_commit(&self.ledger, SaleId(sale_id), &reservations).await?;
        reply(CommitResponse {})
    }

    async fn change_orders(
        &self,
        request: Request<ChangeOrdersRequest>,
    ) -> Reply<ChangeOrdersResponse> {
        let ChangeOrdersRequest { sale_id, changes } = request.into_inner();
        let (batch, changes) = Batch::read(changes);
        let outcomes = change_orders::change(&self.ledger, SaleId(sale_id), &changes).await?;
        let results = batch.answer(outcomes).map(|outcome| ChangeResult {
            kind: Some(match outcome {
                Ok(ChangeOutcome::Done(order)) => Kind::Done(order.into()),
                Ok(ChangeOutcome::AskGate(order)) => Kind::AskGate(order.into()),
                Err(error) => Kind::Refused(error.into()),
            }),
        });
        reply(ChangeOrdersResponse { results: results.collect() })
    }

    async fn change_all(&self, request: Request<ChangeAllRequest>) -> Reply<ChangeAllResponse> {
        let ChangeAllRequest { sale_id, change, operator, after_id } = request.into_inner();
        let change = required("change", change).map_err(invalid)?;
        let (sale_id, after_id) = (SaleId(sale_id), OrderId(after_id));
        let page =
            change_all_orders::change_page(&self.ledger, &operator, sale_id, &change, after_id)
                .await?;
        reply(ChangeAllResponse {
            changed: page.changed,
            refused: page.refused,
            last_id: page.last_id.map(i64::from),
        })
    }

    async fn heartbeat(&self, request: Request<HeartbeatRequest>) -> Reply<HeartbeatResponse> {
        heartbeat::beat(&self.ledger.database, request.get_ref().worker_number).await?;
        reply(HeartbeatResponse {})
    }

    async fn read_log(&self, request: Request<ReadLogRequest>) -> Reply<LogPage> {
        let ReadLogRequest { sale_id, after_number } = request.into_inner();
        reply(read_log::page(&self.ledger.database, SaleId(sale_id), after_number).await?)
    }

    async fn count_books(&self, request: Request<CountBooksRequest>) -> Reply<Books> {
        let _permit = self.audits.acquire().await;
        reply(count_books::count(&self.ledger.database, SaleId(request.get_ref().sale_id)).await?)
    }

    async fn lease_worker(&self, request: Request<LeaseWorkerRequest>) -> Reply<WorkerLease> {
        let current = request.into_inner().current;
        reply(lease_worker::lease(&self.ledger.database, current, self.lease_lasts).await?)
    }

    async fn release_worker(
        &self,
        request: Request<ReleaseWorkerRequest>,
    ) -> Reply<ReleaseWorkerResponse> {
        let ReleaseWorkerRequest { lease, last_used_ms } = request.into_inner();
        // A gateway that stops before it got a lease has none to give up.
        if let Some(lease) = lease {
            lease_worker::release(&self.ledger.database, lease, last_used_ms).await?;
        }
        reply(ReleaseWorkerResponse {})
    }
}
