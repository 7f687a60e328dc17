//! Turns each log record, once and in order, into the deliveries that it calls for.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use prost::Message as _;
use seckill_platform::{
    amqp::{Handler, Message, Verdict},
    database::Database,
    retry::Outage,
    trace,
};
use seckill_proto::{Channel, Delivery, Event, LogRecord, OrderEntry, OrderStatus, Sale};
use tokio::sync::Notify;
use tracing::Instrument;

use crate::{store, upstream::Upstream};

const MAILED: [Event; 5] =
    [Event::Created, Event::Paid, Event::Expired, Event::Rejected, Event::Refunded];
/// How soon a record that the queue lost is noticed.
const CHECK_LOGS_EVERY: Duration = Duration::from_secs(2);
/// In a rush, one pass then covers many commits.
const GATHER_NEWS_FOR: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub struct Recorder {
    pub(crate) database: Database,
    pub(crate) upstream: Upstream,
    pub(crate) couriers: Vec<Arc<Notify>>,
    pub(crate) sends_webhooks: bool,
}

impl Recorder {
    pub(crate) async fn keep_up(self, news: Arc<Notify>) {
        let mut outage = Outage::of("the sales' logs");
        loop {
            outage.observe(self.catch_up().await);
            tokio::time::sleep(GATHER_NEWS_FOR).await;
            let _ = tokio::time::timeout(CHECK_LOGS_EVERY, news.notified()).await;
        }
    }

    fn wake_couriers(&self) {
        self.couriers.iter().for_each(|courier| courier.notify_one());
    }

    async fn record_account_mails(&self) -> anyhow::Result<()> {
        let mut requests = self.upstream.take_mails(Vec::new()).await?;
        while !requests.is_empty() {
            for request in &requests {
                let delivery = Delivery {
                    channel: Channel::Mail.into(),
                    event: request.event,
                    event_at_ms: request.requested_at_ms,
                    account_id: Some(request.account_id.clone()),
                    version: request.requested_at_ms,
                    ..Delivery::default()
                };
                store::record_account_mail(&self.database, delivery).await?;
            }
            self.wake_couriers();
            requests = self.upstream.take_mails(requests).await?;
        }
        Ok(())
    }

    async fn catch_up(&self) -> anyhow::Result<()> {
        self.record_account_mails().await?;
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
            let deliveries =
                records.iter().flat_map(|record| self.called_for(&sale, record)).collect();
            store::record(&self.database, sale_id, cursor, newest.number, deliveries).await?;
            self.wake_couriers();
        }
    }

    fn called_for(&self, sale: &Sale, record: &LogRecord) -> Vec<Delivery> {
        let sends_mail = sale.terms.as_ref().is_some_and(|terms| terms.send_mail);
        let mut deliveries = Vec::new();
        for entry in &record.orders {
            let event = entry.event();
            if sends_mail && MAILED.contains(&event) {
                deliveries.push(delivery(record, entry, Channel::Mail, event));
            }
            if self.sends_webhooks && event != Event::Unspecified {
                deliveries.push(delivery(record, entry, Channel::Webhook, event));
                // A shop that ships on `order.paid` must hear of free orders too.
                if (event, entry.status()) == (Event::Created, OrderStatus::Paid) {
                    deliveries.push(delivery(record, entry, Channel::Webhook, Event::Paid));
                }
            }
        }
        deliveries
    }
}

fn delivery(record: &LogRecord, entry: &OrderEntry, channel: Channel, event: Event) -> Delivery {
    Delivery {
        channel: channel.into(),
        event: event.into(),
        event_at_ms: record.at_ms,
        sale_id: Some(record.sale_id),
        order_id: Some(entry.order_id),
        version: entry.version,
        status: entry.status,
        refund_due: entry.refund_due,
        traceparent: record.traceparent.clone(),
        ..Delivery::default()
    }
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
