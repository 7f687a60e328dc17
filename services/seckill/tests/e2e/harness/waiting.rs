//! Waiting for a condition. The limits here only end a test that hangs: none of them is a promise.

use std::time::{Duration, Instant};

/// Far above what any single step takes, so that a busy machine fails no test.
pub const PATIENCE: Duration = Duration::from_secs(90);
/// Even work that keeps moving is given up after this many times [`PATIENCE`].
const MOST_ROUNDS: usize = 10;

async fn within_patience<T>(mut probe: impl AsyncFnMut() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    loop {
        let found = probe().await;
        if found.is_some() || started.elapsed() >= PATIENCE {
            return found;
        }
        // Probing must not take the CPU from what it waits for.
        tokio::time::sleep(
            (started.elapsed() / 8).clamp(Duration::from_millis(25), Duration::from_millis(400)),
        )
        .await;
    }
}

pub async fn eventually<T>(what: &str, probe: impl AsyncFnMut() -> Option<T>) -> T {
    within_patience(probe).await.unwrap_or_else(|| panic!("gave up waiting until {what}"))
}

pub async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    eventually(what, async || holds().await.then_some(())).await;
}

/// For work that takes as long as the machine needs. It waits on while `progress` changes.
pub async fn after_work<T, P: PartialEq>(
    what: &str,
    mut progress: impl AsyncFnMut() -> P,
    mut probe: impl AsyncFnMut() -> Option<T>,
) -> T {
    let mut before = None;
    for _ in 0..MOST_ROUNDS {
        if let Some(found) = within_patience(&mut probe).await {
            return found;
        }
        let now = Some(progress().await);
        assert!(now != before, "gave up waiting until {what}: nothing moves");
        before = now;
    }
    panic!("gave up waiting until {what}: it moves, but does not end");
}
