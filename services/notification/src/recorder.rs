//! Turns each log record, once and in order, into the deliveries that it calls for.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::future::BoxFuture;
use prost::Message as _;
use seckill_domain::SaleId;
use seckill_platform::{
    amqp::{BATCH_MESSAGES, Handler, Message, Verdict},
    clock,
    database::Database,
    retry::Outage,
    trace,
};
use seckill_proto::{Channel, LogRecord};
use tokio::sync::Notify;
use tracing::Instrument;

use crate::{
    delivery::{Notice, Topic},
    log::Record,
    rules::{self, Channels},
    rush::Rush,
    store::{
        Queue,
        recording::{self, Step},
    },
    upstream::Upstream,
};

/// How soon a record that the queue lost is noticed.
const CHECK_LOGS_EVERY: Duration = Duration::from_secs(2);
/// In a rush, one pass then covers many commits.
const GATHER_NEWS_FOR: Duration = Duration::from_millis(100);

/// In between, only the sales that have just changed are looked at.
const CHECK_ALL_LOGS_EVERY: Duration = Duration::from_secs(10);
/// Bounds a transaction. A step ends with the record that reaches this.
const EVENTS_PER_STEP: usize = 2_048;
const GATHER_IN_A_RUSH_FOR: Duration = Duration::from_millis(200);

/// What `keep_up` has seen, so that it asks the database only about sales with news.
#[derive(Default)]
struct Seen {
    heads: HashMap<SaleId, i64>,
    all_at: Option<Instant>,
}

#[derive(Clone)]
pub struct Recorder {
    pub(crate) database: Database,
    pub(crate) upstream: Upstream,
    pub(crate) workers: Vec<(Queue, Arc<Notify>)>,
    pub(crate) sends_webhooks: bool,
    pub(crate) rush: Arc<Rush>,
}

impl Recorder {
    pub(crate) async fn keep_up(self, news: Arc<Notify>) {
        let (mut outage, mut seen) = (Outage::of("the sales' logs"), Seen::default());
        loop {
            outage.observe(self.catch_up(&mut seen).await);
            tokio::time::sleep(GATHER_NEWS_FOR).await;
            let _ = tokio::time::timeout(CHECK_LOGS_EVERY, news.notified()).await;
        }
    }

    fn wake_workers(&self, is_rehearsal: bool) {
        let workers = self.workers.iter().filter(|(queue, _)| queue.is_rehearsal == is_rehearsal);
        workers.for_each(|(_, worker)| worker.notify_one());
    }

    async fn record_account_mails(&self) -> anyhow::Result<()> {
        let mut requests = self.upstream.take_mails(Vec::new()).await?;
        while !requests.is_empty() {
            for request in &requests {
                let (id, requested_at_ms) = (request.account_id.clone(), request.requested_at_ms);
                let notice = Notice {
                    channel: Channel::Mail,
                    event: request.event,
                    event_at_ms: requested_at_ms,
                    topic: Topic::Account { id, requested_at_ms },
                    traceparent: String::new(),
                };
                recording::record_account_mail(&self.database, notice).await?;
            }
            self.wake_workers(false);
            requests = self.upstream.take_mails(requests).await?;
        }
        Ok(())
    }

    async fn catch_up(&self, seen: &mut Seen) -> anyhow::Result<()> {
        self.record_account_mails().await?;
        // Taken, so that after a failure all are looked at.
        let all_at = seen.all_at.take().filter(|at| at.elapsed() < CHECK_ALL_LOGS_EVERY);
        let (asked_at, heads) = (Instant::now(), self.upstream.log_heads(all_at.is_some()).await?);
        let news: Vec<_> =
            heads.iter().filter(|(id, head)| seen.heads.get(id) != Some(head)).copied().collect();
        let cursors = recording::cursors(&self.database, news.iter().map(|(id, _)| *id)).await?;
        for (sale_id, head) in news {
            if cursors.get(&sale_id).copied().unwrap_or(0) < head {
                self.record_up_to(sale_id, head, BTreeMap::new()).await?;
            }
        }
        if all_at.is_none() {
            seen.heads.clear();
        }
        seen.heads.extend(heads);
        seen.all_at = all_at.or(Some(asked_at));
        Ok(())
    }

    /// Uses the records `at_hand`, by number, and fetches the others.
    fn record_up_to(
        &self,
        sale_id: SaleId,
        last: i64,
        mut at_hand: BTreeMap<i64, Record>,
    ) -> BoxFuture<'_, anyhow::Result<()>> {
        Box::pin(async move {
            let Some(sale) = self.upstream.sale(sale_id).await? else { return Ok(()) };
            let channels = Channels::of(&sale.terms, self.sends_webhooks);
            loop {
                let cursor = recording::cursors(&self.database, [sale_id]).await?.remove(&sale_id);
                let done = cursor.unwrap_or(0);
                if done >= last.min(sale.log_head) {
                    return Ok(());
                }
                let (mut records, mut events) = (Vec::new(), 0);
                for number in done + 1..=sale.log_head {
                    let Some(record) = at_hand.remove(&number) else { break };
                    events += record.events.len();
                    records.push(record);
                    if events >= EVENTS_PER_STEP {
                        break;
                    }
                }
                if records.is_empty() {
                    records = self.upstream.log_after(sale_id, done).await?;
                }
                let Some(newest) = records.last() else {
                    anyhow::bail!("the log of sale {sale_id} has no record {}", done + 1)
                };
                let notices = records.iter().flat_map(|record| notices(record, channels)).collect();
                let is_rehearsal = sale.terms.rehearsal.is_some();
                let step = Step { sale_id, is_rehearsal, from: cursor, to: newest.number };
                records.iter().for_each(|record| self.rush.note(record.events.len(), record.at_ms));
                recording::record(&self.database, step, notices).await?;
                self.wake_workers(is_rehearsal);
            }
        })
    }
}

fn notices(record: &Record, channels: Channels) -> impl Iterator<Item = Notice> {
    record.events.iter().flat_map(move |&(event, order)| {
        rules::called_for(event, order.status, channels).map(move |(channel, event)| Notice {
            channel,
            event,
            event_at_ms: record.at_ms,
            topic: Topic::Order(order),
            traceparent: record.traceparent.clone(),
        })
    })
}

fn decode(message: &Message) -> Option<Record> {
    let record = Record::try_from(LogRecord::decode(&*message.body).ok()?).ok()?;
    (record.number > 0 && record.traceparent.len() <= trace::MAX_BYTES).then_some(record)
}

impl Handler for Recorder {
    const DEPENDS_ON: &'static str = "the database and the order service";

    async fn handle(&self, messages: &[Message]) -> anyhow::Result<Vec<Verdict>> {
        let mut by_sale: BTreeMap<SaleId, BTreeMap<i64, Record>> = BTreeMap::new();
        let mut verdicts = Vec::with_capacity(messages.len());
        for message in messages {
            verdicts.push(match decode(message) {
                Some(record) => {
                    by_sale.entry(record.sale_id).or_default().insert(record.number, record);
                    Verdict::Done
                }
                None => Verdict::Unreadable,
            });
        }
        let span = tracing::info_span!("record", otel.kind = "consumer");
        let span = trace::continue_from(span, messages.iter().map(|message| &*message.traceparent));
        for (sale_id, records) in by_sale {
            let last = records.last_key_value().map_or(0, |(number, _)| *number);
            self.record_up_to(sale_id, last, records).instrument(span.clone()).await?;
        }
        if self.rush.is_on(clock::now_ms()) && messages.len() < BATCH_MESSAGES.into() {
            tokio::time::sleep(GATHER_IN_A_RUSH_FOR).await;
        }
        Ok(verdicts)
    }
}
