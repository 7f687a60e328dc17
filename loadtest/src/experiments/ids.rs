//! Order numbers made of a timestamp and four random digits, against Snowflake ids.

use std::{sync::Arc, time::Instant};

use anyhow::anyhow;
use seckill_gateway::ids::OrderIds;
use seckill_platform::clock;
use seckill_proto::WorkerLease;
use serde::Serialize;
use sqlx::Executor;

use super::scratch::{Scratch, statement};

const THREADS: usize = 8;
/// The threads share them, as the requests in two gateways would.
const WORKERS: i64 = 2;
const ROWS_PER_INSERT: usize = 1_000;

#[derive(Serialize)]
pub struct Outcome {
    pub scheme: &'static str,
    pub count: usize,
    /// Ids that the unique column refused.
    pub collisions: u64,
    pub made_per_sec: f64,
    pub stored_per_sec: f64,
}

/// Given the number of the thread.
type Maker = Arc<dyn Fn(usize) -> anyhow::Result<String> + Send + Sync>;

fn timestamp_and_digits() -> Maker {
    Arc::new(|_| Ok(format!("{}{}", clock::now_ms(), rand::random_range(1_000..10_000))))
}

fn snowflake() -> Maker {
    let worker = |number| {
        let ids = OrderIds::default();
        ids.set_lease(WorkerLease { number, until_ms: i64::MAX, ..WorkerLease::default() });
        ids
    };
    let workers: Vec<_> = (0..WORKERS).map(worker).collect();
    Arc::new(move |thread| Ok(workers[thread % workers.len()].next(clock::now_ms())?.to_string()))
}

/// From 1,000 ids up to `most`, by factors of ten.
pub async fn run(database_url: &str, most: usize) -> anyhow::Result<Vec<Outcome>> {
    let scratch = Scratch::create(database_url).await?;
    let compare = async {
        let mut outcomes = Vec::new();
        for count in std::iter::successors(Some(1_000_usize), |count| count.checked_mul(10))
            .take_while(|count| *count <= most)
        {
            for (scheme, maker) in
                [("timestamp and digits", timestamp_and_digits()), ("Snowflake", snowflake())]
            {
                outcomes.push(try_scheme(&scratch, scheme, maker, count).await?);
            }
        }
        Ok(outcomes)
    };
    let outcomes = crate::interrupt::unless_interrupted(compare).await;
    scratch.remove().await.and(outcomes)
}

async fn try_scheme(
    scratch: &Scratch,
    scheme: &'static str,
    maker: Maker,
    count: usize,
) -> anyhow::Result<Outcome> {
    scratch.run("TRUNCATE scratch_ids").await?;
    let (mut mysql, started) = (scratch.connect().await?, Instant::now());
    let make = |thread| {
        let maker = maker.clone();
        std::thread::spawn(move || {
            (0..count / THREADS).map(|_| maker(thread)).collect::<anyhow::Result<Vec<_>>>()
        })
    };
    let mut ids = Vec::with_capacity(count);
    for thread in (0..THREADS).map(make).collect::<Vec<_>>() {
        ids.extend(thread.join().map_err(|_| anyhow!("a thread failed"))??);
    }
    let (made_in, mut stored) = (started.elapsed(), 0);
    for rows in ids.chunks(ROWS_PER_INSERT) {
        let insert = format!(
            "INSERT IGNORE INTO {}_ids VALUES {}",
            scratch.name,
            vec!["(?)"; rows.len()].join(",")
        );
        stored += mysql
            .execute(rows.iter().fold(statement(insert), |insert, id| insert.bind(id.clone())))
            .await?
            .rows_affected();
    }
    Ok(Outcome {
        scheme,
        count,
        collisions: count as u64 - stored,
        made_per_sec: count as f64 / made_in.as_secs_f64(),
        stored_per_sec: stored as f64 / started.elapsed().as_secs_f64(),
    })
}
