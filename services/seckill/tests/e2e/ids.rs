use std::collections::HashSet;

use futures_util::future::join_all;
use seckill_gateway::ids::{OrderIds, SEQUENCE_BITS, WORKER_BITS};
use seckill_platform::{clock, database::sql, grpc::RpcChannel};
use seckill_proto::{
    LeaseWorkerRequest, ReleaseWorkerRequest, WorkerLease, ledger_client::LedgerClient,
};

use crate::harness::{SECRET, Setup, eventually};

const THREADS: usize = 8;

fn worker_of(id: i64) -> i64 {
    (id >> SEQUENCE_BITS) % (1 << WORKER_BITS)
}

async fn lease(channel: &RpcChannel, current: Option<WorkerLease>) -> Option<WorkerLease> {
    let answer =
        LedgerClient::new(channel.clone()).lease_worker(LeaseWorkerRequest { current }).await;
    answer.ok().map(tonic::Response::into_inner)
}

async fn start_worker(channel: &RpcChannel) -> OrderIds {
    let ids = OrderIds::default();
    ids.set_lease(eventually("a number is free", async || lease(channel, None).await).await);
    ids
}

/// Each worker's ids, sorted. Within each thread they must rise as they come.
fn make_ids(workers: &[OrderIds; 2], each: usize, clock_offset_ms: i64) -> [Vec<i64>; 2] {
    std::thread::scope(|scope| {
        let threads = workers.each_ref().map(|worker| {
            let make = move || {
                (0..each / THREADS)
                    .map(move |_| worker.next(clock::now_ms() + clock_offset_ms).unwrap())
            };
            (0..THREADS)
                .map(|_| scope.spawn(move || make().collect::<Vec<_>>()))
                .collect::<Vec<_>>()
        });
        threads.map(|threads| {
            let runs: Vec<_> = threads.into_iter().map(|thread| thread.join().unwrap()).collect();
            assert!(runs.iter().all(|run| run.is_sorted_by(|a, b| a < b)));
            let mut ids = runs.concat();
            ids.sort_unstable();
            ids
        })
    })
}

#[tokio::test]
async fn a_million_ids_are_unique_and_rise_across_a_restart_with_the_clock_set_back() {
    let app = Setup::servers().start().await;
    let channel = app.order_link(SECRET);
    // With only two numbers free, the restarted workers must get the same ones again.
    app.execute(sql("UPDATE worker_leases SET until_ms = 9000000000000 WHERE number < 1022")).await;
    let workers = [start_worker(&channel).await, start_worker(&channel).await];
    assert!(lease(&channel, None).await.is_none());
    let before = make_ids(&workers, 400_000, 0);

    for worker in workers {
        LedgerClient::new(channel.clone()).release_worker(worker.give_up_lease()).await.unwrap();
        assert!(worker.next(clock::now_ms()).is_err());
    }
    let after =
        make_ids(&[start_worker(&channel).await, start_worker(&channel).await], 100_000, -5_000);

    for run in &after {
        let earlier = before.iter().find(|ids| worker_of(ids[0]) == worker_of(run[0])).unwrap();
        assert!(earlier.last() < run.first());
    }
    let all: HashSet<i64> = before.into_iter().chain(after).flatten().collect();
    assert_eq!(all.len(), 1_000_000);
    assert_eq!(all.into_iter().map(worker_of).collect::<HashSet<_>>(), HashSet::from([1022, 1023]));
}

#[tokio::test]
async fn a_number_has_one_owner_at_a_time() {
    let app = Setup::servers().start().await;
    let channel = app.order_link(SECRET);
    let leases: Vec<_> =
        join_all((0..20).map(|_| lease(&channel, None))).await.into_iter().flatten().collect();
    assert_eq!(leases.iter().map(|lease| lease.number).collect::<HashSet<_>>().len(), 20);

    let mine = leases[0].clone();
    let renewed = lease(&channel, Some(mine.clone())).await.unwrap();
    assert!(renewed.number == mine.number && renewed.until_ms >= mine.until_ms);

    app.execute(
        sql("UPDATE worker_leases SET token = 'another' WHERE number = ?").bind(mine.number),
    )
    .await;
    assert_ne!(lease(&channel, Some(renewed)).await.unwrap().number, mine.number);
}

#[tokio::test]
async fn a_release_frees_no_time_from_before_its_lease() {
    let app = Setup::servers().start().await;
    let channel = app.order_link(SECRET);
    // As if an order service whose clock is ahead had granted it.
    let from_ms = clock::now_ms() + 600_000;
    let unused = WorkerLease { from_ms, ..lease(&channel, None).await.unwrap() };
    let until_ms =
        sql("SELECT until_ms AS n FROM worker_leases WHERE number = ?").bind(unused.number);
    let request = ReleaseWorkerRequest { lease: Some(unused), last_used_ms: 0 };
    LedgerClient::new(channel).release_worker(request).await.unwrap();
    assert_eq!(app.count(until_ms).await, from_ms);
}
