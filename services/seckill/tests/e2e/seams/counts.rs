use std::time::Duration;

use futures_util::future::join_all;
use seckill_gateway::counts::{Counts, MemoryCounts, RedisCounts};

use super::{Kept, redis_link};
use crate::harness::until;

on_both_sides!(redis, memory: a_count_is_atomic_and_ends_with_its_first_additions_time);

struct Side(Box<dyn Counts>, #[expect(dead_code)] Kept);

impl Side {
    async fn redis() -> Self {
        let (link, kept) = redis_link().await;
        Self(Box::new(RedisCounts::new(link)), kept)
    }

    async fn memory() -> Self {
        Self(Box::new(MemoryCounts::default()), Box::new(()))
    }
}

async fn a_count_is_atomic_and_ends_with_its_first_additions_time(Side(counts, _): &Side) {
    let hour = Duration::from_secs(3600);
    let added = join_all((0..20).map(|_| counts.add(&[1; 32], hour))).await;
    let mut times: Vec<_> = added.into_iter().map(|count| count.unwrap().times).collect();
    times.sort();
    assert_eq!(times, Vec::from_iter(1..=20));
    assert!((hour / 2..=hour).contains(&counts.add(&[1; 32], 2 * hour).await.unwrap().ends_in));

    assert_eq!(counts.add(&[2; 32], Duration::from_millis(200)).await.unwrap().times, 1);
    until("the count starts again", async || counts.add(&[2; 32], hour).await.unwrap().times == 1)
        .await;
}
