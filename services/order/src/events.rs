//! The seam through which new log records reach the notification service.

use std::time::Duration;

use futures_util::future::try_join_all;
use prost::Message;
use seckill_platform::{amqp::Publisher, lifecycle::Lifecycle, retry::Outage, trace};
use seckill_proto::LogRecord;
use tokio::sync::{Notify, mpsc};
use tracing::Instrument;

const MAX_WAITING_RECORDS: usize = 256;
/// Messages that are published together share the broker's write to disk.
const GATHER_FOR: Duration = Duration::from_millis(50);

/// Only a short cut. It never blocks or fails a commit, and may lose, repeat or reorder records:
/// the reader fetches from the log whatever did not arrive.
pub trait EventSink: Send + Sync {
    /// Called after the record's transaction has committed.
    fn announce(&self, record: LogRecord);
}

/// Publishes each record to the events exchange.
pub struct QueuedEvents(mpsc::Sender<LogRecord>);

impl QueuedEvents {
    pub fn start(publisher: Publisher, lifecycle: &Lifecycle) -> Self {
        let (sender, mut records) = mpsc::channel::<LogRecord>(MAX_WAITING_RECORDS);
        lifecycle.spawn_worker("event publisher", async move {
            let mut outage = Outage::of("the events queue");
            let publish = |record: LogRecord| {
                let span = tracing::info_span!("announce", sale_id = record.sale_id);
                let span = trace::continue_from(span, [record.traceparent.as_str()]);
                let publisher = publisher.clone();
                async move { publisher.publish(&record.encode_to_vec()).await }.instrument(span)
            };
            let mut waiting = Vec::new();
            while records.recv_many(&mut waiting, MAX_WAITING_RECORDS).await > 0 {
                outage.observe(try_join_all(waiting.drain(..).map(publish)).await);
                tokio::time::sleep(GATHER_FOR).await;
            }
        });
        Self(sender)
    }
}

impl EventSink for QueuedEvents {
    fn announce(&self, record: LogRecord) {
        let _ = self.0.try_send(record);
    }
}

/// Within one process a wake-up is enough: the reader fetches the record from the log.
impl EventSink for Notify {
    fn announce(&self, _: LogRecord) {
        self.notify_one();
    }
}
