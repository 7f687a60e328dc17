//! The calls that a gateway makes by itself. They carry stored formats, so they stay messages.

use seckill_domain::SaleId;
use seckill_proto::{
    Books, CountBooksRequest, HeartbeatRequest, KillMessage, LeaseWorkerRequest, LogPage,
    ReadLogRequest, ReleaseWorkerRequest, TrafficCount, TrafficCounts, WorkerLease,
};

use super::channel::OrderClient;
use crate::backends::Unavailable;

type Result<T> = std::result::Result<T, Unavailable>;

impl OrderClient {
    /// Safe to repeat. The orders are on disk when it returns.
    pub async fn commit(&self, kills: KillMessage) -> Result<()> {
        self.ledger().commit(kills).await?;
        Ok(())
    }

    pub async fn read_log(&self, sale_id: SaleId, after_number: i64) -> Result<LogPage> {
        let request = ReadLogRequest { sale_id: sale_id.0, after_number };
        Ok(self.ledger().read_log(request).await?.into_inner())
    }

    pub async fn count_books(&self, sale_id: SaleId) -> Result<Books> {
        let request = CountBooksRequest { sale_id: sale_id.0 };
        Ok(self.for_scans().ledger().count_books(request).await?.into_inner())
    }

    pub async fn heartbeat(&self, worker_number: Option<i64>) -> Result<()> {
        self.ledger().heartbeat(HeartbeatRequest { worker_number }).await?;
        Ok(())
    }

    pub async fn report_traffic(&self, counts: Vec<TrafficCount>) -> Result<()> {
        self.monitor().report_traffic(TrafficCounts { counts }).await?;
        Ok(())
    }

    pub async fn lease_worker(&self, current: Option<WorkerLease>) -> Result<WorkerLease> {
        Ok(self.ledger().lease_worker(LeaseWorkerRequest { current }).await?.into_inner())
    }

    pub async fn release_worker(&self, request: ReleaseWorkerRequest) -> Result<()> {
        self.ledger().release_worker(request).await?;
        Ok(())
    }
}
