//! Adding deliveries, and how far each sale's log has been read for them.

use std::collections::HashMap;

use seckill_domain::{SaleId, limits::MAX_PAGE};
use seckill_platform::{
    clock,
    database::{Connection, Database, DatabaseError, sql},
};

use super::batch::{self, Batch, MAX_DELIVERIES, Queue, Result};
use crate::delivery::{Delivery, Notice};

/// How far each sale's log has been recorded; a sale that has not been begun is left out.
pub async fn cursors(
    database: &Database,
    sale_ids: impl IntoIterator<Item = SaleId>,
) -> Result<HashMap<SaleId, i64>> {
    let sale_ids: Vec<i64> = sale_ids.into_iter().map(i64::from).collect();
    let mut connection = database.read().await?;
    let mut cursors = HashMap::new();
    for chunk in sale_ids.chunks(MAX_PAGE) {
        let query = sql("SELECT sale_id, number FROM delivery_cursors WHERE sale_id IN ");
        for row in connection.fetch_all(query.list(chunk.iter().copied())).await? {
            cursors.insert(SaleId(row.get("sale_id")?), row.get("number")?);
        }
    }
    Ok(cursors)
}

/// A move of a sale's cursor.
pub struct Step {
    pub sale_id: SaleId,
    pub is_rehearsal: bool,
    pub from: Option<i64>,
    pub to: i64,
}

/// Moves the cursor and adds the deliveries, or does nothing if another process moved it first.
pub async fn record(database: &Database, step: Step, notices: Vec<Notice>) -> Result<()> {
    let Step { sale_id, is_rehearsal, from, to } = step;
    let advance = match from {
        None => {
            sql("INSERT INTO delivery_cursors (number, sale_id, is_rehearsal) VALUES (?, ?, ?)")
                .bind(to)
                .bind(sale_id.0)
                .bind(is_rehearsal)
        }
        Some(from) => {
            sql("UPDATE delivery_cursors SET number = ? WHERE sale_id = ? AND number = ?")
                .bind(to)
                .bind(sale_id.0)
                .bind(from)
        }
    };
    let mut transaction = database.transaction().await?;
    match transaction.execute(advance).await {
        Ok(0) | Err(DatabaseError::Duplicate) => return Ok(()),
        other => other?,
    };
    insert(&mut transaction, notices, is_rehearsal).await?;
    transaction.commit().await
}

/// Does nothing if this request is stored already.
pub async fn record_account_mail(database: &Database, notice: Notice) -> Result<()> {
    let mut transaction = database.transaction().await?;
    match insert(&mut transaction, vec![notice], false).await {
        Ok(()) => transaction.commit().await,
        Err(DatabaseError::Duplicate) => Ok(()),
        Err(error) => Err(error),
    }
}

async fn insert(
    transaction: &mut Connection,
    notices: Vec<Notice>,
    is_rehearsal: bool,
) -> Result<()> {
    if notices.is_empty() {
        return Ok(());
    }
    let counter = sql("SELECT next_id FROM delivery_ids WHERE id = 1").for_update();
    let first_id: i64 = transaction.fetch_one(counter).await?.get("next_id")?;
    let update = sql("UPDATE delivery_ids SET next_id = ? WHERE id = 1");
    transaction.execute(update.bind(first_id + notices.len() as i64)).await?;
    batch::insert(transaction, batches(notices, first_id, is_rehearsal, clock::now_ms())).await
}

/// Each kind stays where its first notice was.
fn batches(mut notices: Vec<Notice>, first_id: i64, is_rehearsal: bool, now_ms: i64) -> Vec<Batch> {
    let (kind_of, mut kinds) = (|notice: &Notice| (notice.channel, notice.event), Vec::new());
    for kind in notices.iter().map(kind_of) {
        if !kinds.contains(&kind) {
            kinds.push(kind);
        }
    }
    notices.sort_by_cached_key(|notice| kinds.iter().position(|kind| *kind == kind_of(notice)));

    let mut batches: Vec<Batch> = Vec::new();
    for (id, notice) in (first_id..).zip(notices) {
        let fits = |batch: &&mut Batch| {
            batch.deliveries.len() < MAX_DELIVERIES
                && batch.deliveries.first().map(|first| kind_of(&first.notice))
                    == Some(kind_of(&notice))
        };
        match batches.last_mut().filter(fits) {
            Some(batch) => batch.deliveries.push(Delivery::new(id, notice, now_ms)),
            None => batches.push(Batch {
                first_id: id,
                queue: Queue { channel: notice.channel, is_rehearsal },
                claimed_until_ms: 0,
                deliveries: vec![Delivery::new(id, notice, now_ms)],
            }),
        }
    }
    batches
}

#[cfg(test)]
mod tests {
    use seckill_domain::Event;
    use seckill_proto::Channel;

    use super::*;
    use crate::delivery::Topic;

    #[test]
    fn a_batch_has_one_kind_and_consecutive_ids() {
        let notice = |channel| Notice {
            channel,
            event: Event::Created,
            event_at_ms: 0,
            topic: Topic::Account { id: String::new(), requested_at_ms: 0 },
            traceparent: String::new(),
        };
        let notices = [Channel::Webhook, Channel::Mail].map(notice).into_iter().cycle().take(600);
        let shape = |batch: &Batch| {
            assert!(batch.deliveries.iter().all(|each| each.notice.channel == batch.queue.channel));
            (batch.queue.channel, batch.first_id, batch.deliveries.last().unwrap().id)
        };
        assert_eq!(
            batches(notices.collect(), 1, false, 0).iter().map(shape).collect::<Vec<_>>(),
            [
                (Channel::Webhook, 1, 256),
                (Channel::Webhook, 257, 300),
                (Channel::Mail, 301, 556),
                (Channel::Mail, 557, 600)
            ]
        );
    }
}
