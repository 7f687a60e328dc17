mod app;
mod browser;
mod certificates;
mod checkout;
mod client;
mod entries;
mod mailbox;
mod own_server;
mod process;
mod proxy;
mod servers;
mod setup;
mod shop;

use std::time::Duration;

pub use app::App;
pub use browser::Browser;
pub use certificates::certificates;
pub use checkout::{PAYMENT_SECRET, Receiver, WEBHOOK_SECRET, each, report};
pub use client::{Client, Reply, jwt};
pub use mailbox::Mailbox;
pub use own_server::OwnServer;
pub use process::{Process, free_port, free_ports, seckill};
pub use proxy::{Exchange, Proxy};
pub use servers::{PrivateDatabase, PrivateRedis, Queues};
pub use setup::{ADMIN_TOKEN, JWT_SECRET, SECRET, Setup};
pub use shop::{Sale, count_outcomes, time_in};

/// Far above what anything takes, so that a busy machine fails no test.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// Makes two tests of each function that takes a `Setup`: one on the servers, one standalone.
macro_rules! in_every_mode {
    ($($test:ident),+ $(,)?) => {
        in_every_mode!(@mode servers: $($test),+);
        in_every_mode!(@mode standalone: $($test),+);
    };
    (@mode $mode:ident: $($test:ident),+) => {
        mod $mode {
            $(#[tokio::test]
            async fn $test() {
                super::$test($crate::harness::Setup::$mode()).await;
            })+
        }
    };
}

pub async fn eventually<T>(what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    let started = std::time::Instant::now();
    loop {
        if let Some(value) = probe().await {
            return value;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting until {what}");
        // Probing must not take the CPU from what it waits for.
        tokio::time::sleep(
            (started.elapsed() / 8).clamp(Duration::from_millis(25), Duration::from_millis(400)),
        )
        .await;
    }
}

pub async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    eventually(what, async || holds().await.then_some(())).await;
}
