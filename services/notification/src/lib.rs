//! The notification service: it reads each sale's log, records what has to be sent, and sends it.
//! It writes only its own two tables.

mod compose;
mod courier;
pub mod mailer;
mod recorder;
mod store;
mod upstream;

use std::sync::Arc;

pub use compose::Sender;
pub use recorder::Recorder;
use seckill_platform::{database::Database, grpc::Link, lifecycle::Lifecycle, metrics::Metrics};
use tokio::sync::Notify;

use crate::{courier::Courier, mailer::Mailer, upstream::Upstream};

pub struct Notification {
    pub database: Database,
    pub order_service: Link,
    pub mailer: Arc<dyn Mailer>,
    pub sender: Sender,
    /// Wakes the service to read the logs now.
    pub news: Arc<Notify>,
}

impl Notification {
    /// Gives the recorder, for the wiring to bring it new log records.
    pub fn start(self, lifecycle: &Lifecycle, metrics: &Metrics) -> Recorder {
        let upstream = Upstream::new(self.order_service);
        let recorded = Arc::new(Notify::new());
        let courier = Courier {
            database: self.database.clone(),
            upstream: upstream.clone(),
            mailer: self.mailer,
            sender: self.sender,
            lifecycle: lifecycle.clone(),
            attempts: metrics.counters("mail_attempts", "Attempts to send a mail", "result"),
        };
        lifecycle.spawn_intake("courier", courier.run(recorded.clone()));
        let recorder = Recorder::new(self.database, upstream, recorded);
        lifecycle.spawn_worker("log reader", recorder.clone().keep_up(self.news));
        recorder
    }
}
