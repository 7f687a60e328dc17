//! Turns each log record, once and in order, into the deliveries that it calls for.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use prost::Message as _;
use seckill_platform::{
    amqp::{Handler, Message, Verdict},
    database::Database,
    retry::Outage,
    trace,
};
use seckill_proto::{Event, LogRecord, Sale};
use tokio::sync::Notify;
use tracing::Instrument;

use crate::{
    store::{self, Delivery},
    upstream::Upstream,
};

/// How soon a record that the queue lost is noticed.
const CHECK_LOGS_EVERY: Duration = Duration::from_secs(2);
/// In a rush, one pass then covers many commits.
const GATHER_NEWS_FOR: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub struct Recorder {
    database: Database,
    upstream: Upstream,
    recorded: Arc<Notify>,
}

impl Recorder {
    pub(crate) fn new(database: Database, upstream: Upstream, recorded: Arc<Notify>) -> Self {
        Self { database, upstream, recorded }
    }

    pub(crate) async fn keep_up(self, news: Arc<Notify>) {
        let mut outage = Outage::of("the sales' logs");
        loop {
            outage.observe(self.read_all_logs().await);
            tokio::time::sleep(GATHER_NEWS_FOR).await;
            let _ = tokio::time::timeout(CHECK_LOGS_EVERY, news.notified()).await;
        }
    }

    async fn read_all_logs(&self) -> anyhow::Result<()> {
        let sales = self.upstream.current_sales().await?;
        let cursors = store::cursors(&self.database, sales.iter().map(|sale| sale.id)).await?;
        for sale in sales {
            if cursors.get(&sale.id).copied().unwrap_or(0) < sale.log_head {
                self.record_up_to(sale.id, sale.log_head, BTreeMap::new()).await?;
            }
        }
        Ok(())
    }

    /// Uses the records `at_hand`, by number, and fetches the others.
    async fn record_up_to(
        &self,
        sale_id: i64,
        last: i64,
        mut at_hand: BTreeMap<i64, LogRecord>,
    ) -> anyhow::Result<()> {
        let Some(sale) = self.upstream.sale(sale_id).await? else { return Ok(()) };
        loop {
            let cursor = store::cursors(&self.database, [sale_id]).await?.remove(&sale_id);
            let done = cursor.unwrap_or(0);
            if done >= last.min(sale.log_head) {
                return Ok(());
            }
            let mut records: Vec<LogRecord> =
                (done + 1..=sale.log_head).map_while(|number| at_hand.remove(&number)).collect();
            if records.is_empty() {
                records = self.upstream.log_after(sale_id, done).await?;
            }
            let Some(newest) = records.last() else {
                anyhow::bail!("the log of sale {sale_id} has no record {}", done + 1)
            };
            let deliveries = records.iter().flat_map(|record| called_for(&sale, record)).collect();
            store::record(&self.database, sale_id, cursor, newest.number, deliveries).await?;
            self.recorded.notify_one();
        }
    }
}

fn called_for(sale: &Sale, record: &LogRecord) -> impl Iterator<Item = Delivery> {
    let send_mail = sale.terms.as_ref().is_some_and(|terms| terms.send_mail);
    let events =
        record.orders.iter().filter(move |entry| send_mail && entry.event() != Event::Unspecified);
    events.map(|entry| Delivery {
        sale_id: record.sale_id,
        order_id: entry.order_id,
        number: record.number,
        event: entry.event(),
        created_at_ms: record.at_ms,
        traceparent: record.traceparent.clone(),
    })
}

impl Handler for Recorder {
    const DEPENDS_ON: &'static str = "the database and the order service";

    async fn handle(&self, messages: &[Message]) -> anyhow::Result<Vec<Verdict>> {
        let mut by_sale: BTreeMap<i64, BTreeMap<i64, LogRecord>> = BTreeMap::new();
        let mut verdicts = Vec::with_capacity(messages.len());
        for message in messages {
            verdicts.push(match LogRecord::decode(&*message.body) {
                Ok(record) if record.number > 0 && record.traceparent.len() <= trace::MAX_BYTES => {
                    by_sale.entry(record.sale_id).or_default().insert(record.number, record);
                    Verdict::Done
                }
                _ => Verdict::Unreadable,
            });
        }
        let span = tracing::info_span!("record", otel.kind = "consumer");
        let span = trace::continue_from(span, messages.iter().map(|message| &*message.traceparent));
        for (sale_id, records) in by_sale {
            let last = records.last_key_value().map_or(0, |(number, _)| *number);
            self.record_up_to(sale_id, last, records).instrument(span.clone()).await?;
        }
        Ok(verdicts)
    }
}
