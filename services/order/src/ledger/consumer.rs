//! The kill queue's consumer: all waiting messages of a sale share a transaction.

use std::collections::HashMap;

use futures_util::{StreamExt, TryStreamExt, stream};
use prost::Message as _;
use seckill_platform::{
    amqp::{Handler, Message, Verdict},
    trace,
};
use seckill_proto::{KillMessage, Reservation};
use tracing::Instrument;

use super::{Ledger, admission};
use crate::error::{Error, Result};

/// Half of the connection pool, so that reads go on.
const MAX_SALES_AT_ONCE: usize = 8;

pub struct KillHandler {
    ledger: Ledger,
}

/// A readable message, and its place in the batch.
struct Kill<'a> {
    index: usize,
    traceparent: &'a str,
    reservations: Vec<Reservation>,
}

impl KillHandler {
    pub(crate) fn new(ledger: Ledger) -> Self {
        Self { ledger }
    }

    /// Gives the places of the messages that are done.
    async fn commit_sale(&self, sale_id: i64, kills: Vec<Kill<'_>>) -> Result<Vec<usize>> {
        if self.commit_together(sale_id, &kills).await? {
            return Ok(kills.iter().map(|kill| kill.index).collect());
        }
        // One of them names a sale or a variant that does not exist; the others must not suffer.
        let mut done = Vec::new();
        for kill in &kills {
            if self.commit_together(sale_id, std::slice::from_ref(kill)).await? {
                done.push(kill.index);
            }
        }
        Ok(done)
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
        for (index, message) in messages.iter().enumerate() {
            if let Ok(KillMessage { sale_id, reservations }) = KillMessage::decode(&*message.body)
                && admission::check(&reservations).is_ok()
            {
                let kill = Kill { index, traceparent: &message.traceparent, reservations };
                by_sale.entry(sale_id).or_default().push(kill);
            }
        }
        let commits: Vec<_> =
            by_sale.into_iter().map(|(sale_id, kills)| self.commit_sale(sale_id, kills)).collect();
        let done = stream::iter(commits).buffer_unordered(MAX_SALES_AT_ONCE).try_concat().await?;

        let mut verdicts = vec![Verdict::Unreadable; messages.len()];
        done.into_iter().for_each(|index| verdicts[index] = Verdict::Done);
        Ok(verdicts)
    }
}
