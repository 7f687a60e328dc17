//! What waits to be sent, for the health check and the metrics.

use std::{sync::Arc, time::Duration};

use seckill_platform::{
    database::{Database, DatabaseError},
    metrics::Metrics,
    retry::Outage,
};
use seckill_proto::{Backlog, Channel, Named};

use crate::{
    sending::Receiver,
    store::{Queue, queue},
    transport::SendError,
};

const MEASURE_EVERY: Duration = Duration::from_secs(5);

/// A channel that is switched on.
#[derive(Clone)]
pub struct Watched {
    pub database: Database,
    pub channel: Channel,
    pub receiver: Arc<Receiver>,
    pub is_folder: bool,
}

/// A mail server that puts one mail off speaks of one mailbox. A shop that does so has a fault.
fn is_failing(channel: Channel, last_error: Option<SendError>) -> bool {
    match last_error {
        Some(SendError::Unreachable(_)) => true,
        Some(SendError::Later(_)) => channel == Channel::Webhook,
        Some(SendError::Refused(_)) | None => false,
    }
}

impl Watched {
    pub async fn backlog(&self) -> Result<Backlog, DatabaseError> {
        let waiting =
            queue::waiting(&self.database, Queue { channel: self.channel, is_rehearsal: false })
                .await?;
        Ok(Backlog {
            channel: self.channel.into(),
            waiting: waiting.count,
            oldest_age_ms: waiting.oldest_age_ms,
            last_error: waiting.last_error,
            is_folder: self.is_folder,
            is_failing: is_failing(self.channel, self.receiver.throttle.last_error()),
        })
    }

    pub fn keep_measuring(self, metrics: &Metrics) -> impl Future<Output = ()> + use<> {
        let gauge = |name, help| metrics.gauge(&format!("{}_{name}", self.channel.name()), help);
        let waiting = gauge("waiting", "Deliveries that are still to be sent");
        let oldest = gauge("oldest_waiting_seconds", "How long the oldest of them has waited");
        let concurrency = gauge("concurrency", "How many this process may now send at once");
        async move {
            let mut outage = Outage::of("the count of waiting deliveries");
            loop {
                if let Some(backlog) = outage.observe(self.backlog().await) {
                    waiting.set(backlog.waiting);
                    oldest.set(backlog.oldest_age_ms / 1000);
                }
                concurrency.set(self.receiver.throttle.limit() as i64);
                tokio::time::sleep(MEASURE_EVERY).await;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_mailbox_is_no_failure_of_the_mail_server() {
        let by_channel = |error: fn(String) -> SendError| {
            [Channel::Mail, Channel::Webhook]
                .map(|channel| is_failing(channel, Some(error(String::new()))))
        };
        assert_eq!(by_channel(SendError::Later), [false, true]);
        assert_eq!(by_channel(SendError::Unreachable), [true, true]);
        assert_eq!(by_channel(SendError::Refused), [false, false]);
    }
}
