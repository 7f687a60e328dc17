//! Begins and ends a sale's transaction.

use std::{sync::Arc, time::Duration};

use seckill_domain::{Event, SaleId};
use seckill_platform::{
    database::Database,
    metrics::{Counters, Histogram, Metrics},
};

use super::{codes, locked_sale::LockedSale, waiting_list};
use crate::{error::Result, events::EventSink};

#[derive(Clone)]
pub struct Ledger {
    pub database: Database,
    events: Arc<dyn EventSink>,
    order_events: Counters,
    commit_sizes: Histogram,
    commit_seconds: Histogram,
}

impl Ledger {
    pub fn new(database: Database, events: Arc<dyn EventSink>, metrics: &Metrics) -> Self {
        Self {
            database,
            events,
            order_events: metrics.counters("order_events", "Committed order events", "event"),
            commit_sizes: metrics.sizes("commit_batch_size", "Reservations in one transaction"),
            commit_seconds: metrics.seconds("commit_seconds", "Time to commit one batch"),
        }
    }

    pub async fn lock(&self, sale_id: SaleId) -> Result<LockedSale> {
        LockedSale::lock(self.database.transaction().await?, sale_id).await
    }

    /// Commits the changes to a sale with all that follows from them, and announces its new log record.
    pub async fn finish(&self, mut sale: LockedSale) -> Result<()> {
        if sale.header.rules.waiting_list {
            Box::pin(waiting_list::serve(&mut sale)).await?;
        }
        if let Some(source) = sale.header.rules.codes {
            Box::pin(codes::issue(&mut sale, source)).await?;
        }
        let (transaction, record) = sale.write().await?;
        transaction.commit().await?;
        let Some(record) = record else { return Ok(()) };
        for run in record.orders.chunk_by(|a, b| a.event == b.event) {
            if let [first, ..] = run
                && let Ok(event) = Event::try_from(first.event())
            {
                self.order_events.add(event.name(), run.len());
            }
        }
        self.events.announce(record);
        Ok(())
    }

    pub fn observe_commit(&self, reservations: usize, took: Duration) {
        self.commit_sizes.observe(reservations as f64);
        self.commit_seconds.observe(took.as_secs_f64());
    }
}
