//! The kill queue's consumer: all waiting messages of a sale share a transaction.

use std::{collections::HashMap, time::Duration};

use futures_util::{StreamExt, TryStreamExt, stream};
use prost::Message as _;
use seckill_platform::{
    amqp::{Handler, Message, Verdict},
    trace,
};
use seckill_proto::{KillBatch, KillMessage, Reservation};
use tracing::Instrument;

use super::{Ledger, admission};
use crate::error::{Error, Result};

/// Half of the connection pool, so that reads go on.
const MAX_SALES_AT_ONCE: usize = 8;
/// A transaction costs as much as dozens of orders. After a batch of many sales, a pause lets each
/// gather more.
const PAUSE_FOR_EACH_FURTHER_SALE: Duration = Duration::from_millis(4);
const LONGEST_PAUSE: Duration = Duration::from_millis(400);

pub struct KillHandler {
    ledger: Ledger,
}

/// One sale's part of a message, and that message's place in the batch.
struct Kill<'a> {
    index: usize,
    traceparent: &'a str,
    reservations: Vec<Reservation>,
}

impl KillHandler {
    pub(crate) fn new(ledger: Ledger) -> Self {
        Self { ledger }
    }

    /// Gives the places of the messages that can never be committed.
    async fn commit_sale(&self, sale_id: i64, kills: Vec<Kill<'_>>) -> Result<Vec<usize>> {
        let mut hopeless = Vec::new();
        if !self.commit_together(sale_id, &kills).await? {
            // One of them names a sale or a variant that does not exist; the others must not suffer.
            for kill in &kills {
                if !self.commit_together(sale_id, std::slice::from_ref(kill)).await? {
                    hopeless.push(kill.index);
                }
            }
        }
        Ok(hopeless)
    }

    /// `false` if trying again could never help.
    async fn commit_together(&self, sale_id: i64, kills: &[Kill<'_>]) -> Result<bool> {
        let span = tracing::info_span!("commit", otel.kind = "consumer", sale_id);
        let span = trace::continue_from(span, kills.iter().map(|kill| kill.traceparent));
        let reservations = kills.iter().flat_map(|kill| kill.reservations.clone()).collect();
        match self.ledger.commit_reservations(sale_id, reservations).instrument(span).await {
            Ok(()) => Ok(true),
            Err(Error::NotFound(_) | Error::Invalid(_)) => Ok(false),
            Err(error) => Err(error),
        }
    }
}

impl Handler for KillHandler {
    const DEPENDS_ON: &'static str = "the database";

    async fn handle(&self, messages: &[Message]) -> anyhow::Result<Vec<Verdict>> {
        let mut by_sale: HashMap<i64, Vec<Kill>> = HashMap::new();
        let mut verdicts = vec![Verdict::Unreadable; messages.len()];
        for (index, message) in messages.iter().enumerate() {
            let sales = KillBatch::decode(&*message.body).unwrap_or_default().sales;
            if sales.iter().all(|sale| admission::check(&sale.reservations).is_ok()) {
                for KillMessage { sale_id, reservations } in sales {
                    by_sale.entry(sale_id).or_default().push(Kill {
                        index,
                        traceparent: &message.traceparent,
                        reservations,
                    });
                    verdicts[index] = Verdict::Done;
                }
            }
        }
        let pause =
            PAUSE_FOR_EACH_FURTHER_SALE * by_sale.len().saturating_sub(MAX_SALES_AT_ONCE) as u32;
        let commits: Vec<_> =
            by_sale.into_iter().map(|(sale_id, kills)| self.commit_sale(sale_id, kills)).collect();
        let hopeless =
            stream::iter(commits).buffer_unordered(MAX_SALES_AT_ONCE).try_concat().await?;
        hopeless.into_iter().for_each(|index| verdicts[index] = Verdict::Unreadable);
        if !pause.is_zero() {
            tokio::time::sleep(pause.min(LONGEST_PAUSE)).await;
        }
        Ok(verdicts)
    }
}
