use std::sync::Arc;

use futures_util::FutureExt;
use seckill_order::events::{EventSink, QueuedEvents};
use seckill_platform::{
    amqp::{Broker, Handler, Message, Topic, Verdict},
    lifecycle::Lifecycle,
};
use seckill_proto::LogRecord;
use tokio::sync::Notify;

use crate::harness::{PATIENCE, Queues};

on_both_sides!(queue, wake_up: announcing_never_blocks_and_rouses_the_reader);

struct Side {
    sink: Arc<dyn EventSink>,
    roused: Arc<Notify>,
    _queues: Option<Queues>,
}

struct Reader(Arc<Notify>);

impl Handler for Reader {
    const DEPENDS_ON: &'static str = "nothing";

    async fn handle(&self, messages: &[Message]) -> anyhow::Result<Vec<Verdict>> {
        self.0.notify_one();
        Ok(vec![Verdict::Done; messages.len()])
    }
}

impl Side {
    async fn queue() -> Self {
        let (queues, lifecycle, roused) =
            (Queues::new(), Lifecycle::default(), Arc::new(Notify::new()));
        let broker = Broker::new(&queues.url, &queues.prefix).unwrap();
        broker.consume(Topic::Events, Reader(roused.clone()), &lifecycle, &Default::default());
        let publisher = broker.publisher(Topic::Events, &lifecycle);
        publisher.connected().await;
        Self {
            sink: Arc::new(QueuedEvents::start(publisher, &lifecycle)),
            roused,
            _queues: Some(queues),
        }
    }

    async fn wake_up() -> Self {
        let roused = Arc::new(Notify::new());
        Self { sink: roused.clone(), roused, _queues: None }
    }
}

/// Nothing else runs on this thread during the loop, so a sink that waited for room would hang.
async fn announcing_never_blocks_and_rouses_the_reader(side: &Side) {
    assert!(side.roused.notified().now_or_never().is_none());
    for number in 1..=10_000 {
        side.sink.announce(LogRecord { sale_id: 1, number, ..Default::default() });
    }
    tokio::time::timeout(PATIENCE, side.roused.notified()).await.unwrap();
}
