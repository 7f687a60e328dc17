//! The repairer against a gate in memory, and an order service that only has a log.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use seckill_domain::{Sale, Variant, VariantId};
use seckill_platform::{
    grpc::{RpcChannel, Services},
    metrics::Metrics,
};
use seckill_proto::{
    ledger_server::{Ledger, LedgerServer},
    *,
};
use tonic::{Request, Response, Status};

use super::{deps::SaleDeps, runtime::SaleRuntime};
use crate::backends::{
    gate::MemoryGate, order_client::OrderClient, room::MemoryRoom, submit::CommitSubmitter,
};

type Reply<T> = Result<Response<T>, Status>;

/// One record, which puts three units on sale.
#[derive(Default)]
struct Log {
    refuses_replay: AtomicBool,
}

macro_rules! ledger_without {
    ($($call:ident($request:ty) -> $reply:ty;)+) => {
        #[tonic::async_trait]
        impl Ledger for Log {
            async fn read_log(&self, request: Request<ReadLogRequest>) -> Reply<LogPage> {
                let stocks = vec![StockEntry { variant_id: 1, stock: 3 }];
                let mut records = vec![LogRecord { number: 1, stocks, ..LogRecord::default() }];
                if request.get_ref().after_number > 0 {
                    records.clear();
                } else if self.refuses_replay.load(Ordering::Relaxed) {
                    return Err(Status::deadline_exceeded("too slow"));
                }
                Ok(Response::new(LogPage { records, head: 1, after_at_ms: 0 }))
            }

            $(async fn $call(&self, _: Request<$request>) -> Reply<$reply> {
                Err(Status::unimplemented(stringify!($call)))
            })+
        }
    };
}

ledger_without! {
    commit(KillMessage) -> CommitResponse;
    change_orders(ChangeOrdersRequest) -> ChangeOrdersResponse;
    change_all(ChangeAllRequest) -> ChangeAllResponse;
    heartbeat(HeartbeatRequest) -> HeartbeatResponse;
    count_books(CountBooksRequest) -> Books;
    lease_worker(LeaseWorkerRequest) -> WorkerLease;
    release_worker(ReleaseWorkerRequest) -> ReleaseWorkerResponse;
}

#[tokio::test]
async fn a_wrong_stock_row_causes_one_rebuild_even_if_its_replay_fails() {
    let log = Arc::new(Log::default());
    let channel =
        RpcChannel::in_process(Services::default().with(LedgerServer::from_arc(log.clone())));
    let deps = SaleDeps::new(
        super::Stores {
            gate: Arc::new(MemoryGate::new(10)),
            room: Arc::new(MemoryRoom::default()),
            counts: Arc::new(crate::counts::MemoryCounts::default()),
        },
        Arc::new(CommitSubmitter::new(channel.clone()).unwrap()),
        OrderClient::new(channel),
        Arc::default(),
        &"s".repeat(32).parse().unwrap(),
        &Metrics::default(),
    );
    let variants = vec![Variant { id: VariantId(1), available: 2, ..Variant::default() }];
    let sale = SaleRuntime::new(Sale { log_head: 1, variants, ..Sale::default() }, deps.into());
    let catch_up = async || sale.follower.reader.catch_up().await.unwrap();

    let loaded = catch_up().await;
    log.refuses_replay.store(true, Ordering::Relaxed);
    assert!(sale.repairer.check_counters(&loaded).await.is_err());
    log.refuses_replay.store(false, Ordering::Relaxed);
    let rebuilt = catch_up().await;
    assert_ne!(rebuilt.position.epoch, loaded.position.epoch);

    sale.repairer.check_counters(&rebuilt).await.unwrap();
    assert_eq!(catch_up().await, rebuilt);
}
