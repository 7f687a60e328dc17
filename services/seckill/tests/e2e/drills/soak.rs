//! Drill after drill on one deployment, in random order. `scripts/soak` says for how long.

use std::time::{Duration, Instant};

use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};

use super::FAULTS;
use crate::harness::{App, Setup};

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().unwrap())
}

fn memory(app: &App) -> String {
    let each = app
        .services
        .iter()
        .map(|each| format!("{} {}", each.role, each.process.resident_kib() >> 10));
    each.collect::<Vec<_>>().join(", ")
}

#[tokio::test]
async fn one_deployment_survives_fault_after_fault() {
    let lasts = Duration::from_secs(setting("SECKILL_SOAK_SECS").unwrap_or(0));
    let seed = setting("SECKILL_SOAK_SEED").unwrap_or(super::SEED);
    let mut random = StdRng::seed_from_u64(seed);
    let mut app = Setup::for_drills().own_servers(true, true).start().await;
    let (started, mut orders, mut recoveries, mut memory_at_start) =
        (Instant::now(), 0, Vec::new(), None);
    println!("seed {seed}");

    // Every fault comes once before any comes again.
    let mut deck = Vec::new();
    while recoveries.len() < 2 || started.elapsed() < lasts {
        if deck.is_empty() {
            deck = FAULTS.to_vec();
            deck.shuffle(&mut random);
        }
        let fault = deck.pop().unwrap();
        print!("{:>5} s  {:<42}", started.elapsed().as_secs(), format!("{fault:?}"));
        let survived = fault.drill(&mut app, seed + recoveries.len() as u64).await;
        println!("recovered in {:.1?}", survived.recovered_in);
        app.mailbox.empty().await;
        orders += survived.orders;
        recoveries.push(survived.recovered_in);
        memory_at_start.get_or_insert_with(|| memory(&app));
    }

    recoveries.sort();
    println!("faults survived   {}", recoveries.len());
    println!("orders checked    {orders}");
    println!(
        "time to recover   median {:.1?}, longest {:.1?}",
        recoveries[recoveries.len() / 2],
        recoveries.last().unwrap()
    );
    println!("MiB at the start  {}", memory_at_start.unwrap());
    println!("MiB at the end    {}", memory(&app));
}
