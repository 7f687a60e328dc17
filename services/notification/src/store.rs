//! The delivery tables.

use std::collections::HashMap;

use seckill_platform::{
    clock,
    database::{Connection, Database, DatabaseError, Row, Sql, sql},
};
use seckill_proto::{
    Channel, Delivery, DeliveryCount, DeliveryState, Event, ListDeliveriesRequest, MAX_PAGE, Named,
    OrderStatus,
};

type Result<T> = std::result::Result<T, DatabaseError>;

const SELECT: &str =
    "SELECT id, channel, event, event_at_ms, sale_id, order_id, account_id, version,
        status, refund_due, state, attempts, trying_since_ms, due_at_ms, last_error, traceparent
    FROM deliveries ";

/// What became of a claimed delivery. The texts hold no personal data.
#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    Sent,
    /// There is nobody to send it to.
    Skipped,
    Failed(String),
    Deferred {
        until_ms: i64,
        error: String,
    },
    NotTried {
        until_ms: i64,
    },
}

/// How far each sale's log has been recorded; a sale that has not been begun is left out.
pub async fn cursors(
    database: &Database,
    sale_ids: impl IntoIterator<Item = i64>,
) -> Result<HashMap<i64, i64>> {
    let sale_ids: Vec<i64> = sale_ids.into_iter().collect();
    let mut connection = database.read().await?;
    let mut cursors = HashMap::new();
    for chunk in sale_ids.chunks(MAX_PAGE) {
        let query = sql("SELECT sale_id, number FROM delivery_cursors WHERE sale_id IN ");
        for row in connection.fetch_all(query.list(chunk.iter().copied())).await? {
            cursors.insert(row.get("sale_id")?, row.get("number")?);
        }
    }
    Ok(cursors)
}

/// Moves the cursor and adds the deliveries, or does nothing if another process moved it first.
pub async fn record(
    database: &Database,
    sale_id: i64,
    from: Option<i64>,
    to: i64,
    deliveries: Vec<Delivery>,
) -> Result<()> {
    let advance = match from {
        None => sql("INSERT INTO delivery_cursors (number, sale_id) VALUES (?, ?)")
            .bind(to)
            .bind(sale_id),
        Some(from) => {
            sql("UPDATE delivery_cursors SET number = ? WHERE sale_id = ? AND number = ?")
                .bind(to)
                .bind(sale_id)
                .bind(from)
        }
    };
    let mut transaction = database.transaction().await?;
    match transaction.execute(advance).await {
        Ok(0) | Err(DatabaseError::Duplicate) => return Ok(()),
        other => other?,
    };
    insert(&mut transaction, deliveries).await?;
    transaction.commit().await
}

/// Does nothing if this request is stored already.
pub async fn record_account_mail(database: &Database, delivery: Delivery) -> Result<()> {
    let mut transaction = database.transaction().await?;
    match insert(&mut transaction, vec![delivery]).await {
        Ok(()) => transaction.commit().await,
        Err(DatabaseError::Duplicate) => Ok(()),
        Err(error) => Err(error),
    }
}

async fn insert(transaction: &mut Connection, deliveries: Vec<Delivery>) -> Result<()> {
    let head = "INSERT INTO deliveries (channel, event, status, event_at_ms, sale_id, order_id, account_id,
        version, refund_due, state, attempts, trying_since_ms, due_at_ms, traceparent)";
    let now_ms = clock::now_ms();
    let rows = deliveries.into_iter().map(|delivery| {
        [
            delivery.channel().name().into(),
            delivery.event().name().into(),
            delivery.order_id.map(|_| delivery.status().name()).into(),
            delivery.event_at_ms.into(),
            delivery.sale_id.into(),
            delivery.order_id.into(),
            delivery.account_id.into(),
            delivery.version.into(),
            delivery.refund_due.into(),
            DeliveryState::Pending.name().into(),
            0.into(),
            now_ms.into(),
            // Somebody is waiting for an account's mail, so it goes ahead of a rush's.
            delivery.order_id.map_or(0, |_| now_ms).into(),
            delivery.traceparent.into(),
        ]
    });
    transaction.insert(head, rows.collect()).await
}

/// Takes deliveries that are due, and hides them from other couriers until `until_ms`.
pub async fn claim(
    database: &Database,
    channel: Channel,
    until_ms: i64,
    limit: i64,
) -> Result<Vec<Delivery>> {
    let query =
        sql(SELECT).push("WHERE channel = ? AND due_at_ms <= ? ORDER BY due_at_ms, id LIMIT ?");
    let query =
        query.bind(channel.name()).bind(clock::now_ms()).bind(limit).for_update_skip_locked();
    let mut transaction = database.transaction().await?;
    let claimed = transaction.fetch_as(query, read).await?;
    if !claimed.is_empty() {
        transaction.execute(postpone(&claimed, until_ms)).await?;
        transaction.commit().await?;
    }
    Ok(claimed)
}

pub async fn extend_claim(database: &Database, claimed: &[Delivery], until_ms: i64) -> Result<()> {
    database.write(postpone(claimed, until_ms)).await.map(drop)
}

fn postpone(claimed: &[Delivery], until_ms: i64) -> Sql {
    let update = sql("UPDATE deliveries SET due_at_ms = ? WHERE state = 'pending' AND id IN ");
    update.bind(until_ms).list(claimed.iter().map(|delivery| delivery.id))
}

pub async fn settle(database: &Database, claimed: &[Delivery], outcomes: &[Outcome]) -> Result<()> {
    let mut transaction = database.transaction().await?;
    let settled: Vec<_> = claimed.iter().map(|delivery| delivery.id).zip(outcomes).collect();
    for alike in settled.chunk_by(|(_, one), (_, next)| one == next) {
        let [(_, outcome), ..] = alike else { continue };
        let (state, tried, due_at_ms, error) = match outcome {
            Outcome::Sent => (DeliveryState::Sent, true, None, None),
            Outcome::Skipped => (DeliveryState::Skipped, false, None, None),
            Outcome::Failed(error) => (DeliveryState::Failed, true, None, Some(error)),
            Outcome::Deferred { until_ms, error } => {
                (DeliveryState::Pending, true, Some(*until_ms), Some(error))
            }
            Outcome::NotTried { until_ms } => {
                (DeliveryState::Pending, false, Some(*until_ms), None)
            }
        };
        let update = sql("UPDATE deliveries SET state = ?, attempts = attempts + ?, due_at_ms = ?,
            last_error = COALESCE(SUBSTR(?, 1, 200), last_error) WHERE state = 'pending' AND id IN ");
        let update = update.bind(state.name()).bind(tried).bind(due_at_ms).bind(error.cloned());
        transaction.execute(update.list(alike.iter().map(|(id, _)| *id))).await?;
    }
    transaction.commit().await
}

pub async fn make_due(database: &Database, id: i64) -> Result<Option<Delivery>> {
    let (mut transaction, now_ms) = (database.transaction().await?, clock::now_ms());
    let update = sql(
        "UPDATE deliveries SET state = 'pending', trying_since_ms = ?, due_at_ms = ? WHERE id = ?",
    );
    transaction.execute(update.bind(now_ms).bind(now_ms).bind(id)).await?;
    let delivery =
        transaction.fetch_as(sql(SELECT).push("WHERE id = ?").bind(id), read).await?.pop();
    transaction.commit().await.map(|()| delivery)
}

pub async fn list(database: &Database, request: ListDeliveriesRequest) -> Result<Vec<Delivery>> {
    let query = sql(SELECT)
        .push("WHERE id < ?")
        .bind(request.after_id.unwrap_or(i64::MAX))
        .push_if(" AND sale_id = ?", request.sale_id)
        .push_if(" AND order_id = ?", request.order_id)
        .push_if(" AND state = ?", request.state.map(|_| request.state().name()))
        .push(" ORDER BY id DESC LIMIT ?")
        .bind(request.limit);
    database.read().await?.fetch_as(query, read).await
}

pub async fn count(database: &Database, sale_id: i64) -> Result<Vec<DeliveryCount>> {
    let query = sql("SELECT channel, event, state, COUNT(*) AS n FROM deliveries WHERE sale_id = ?
        GROUP BY channel, event, state ORDER BY channel, event, state");
    let read = |row: &Row| {
        Ok(DeliveryCount {
            channel: row.parse("channel", Channel::from_name)?.into(),
            event: row.parse("event", Event::from_name)?.into(),
            state: row.parse("state", DeliveryState::from_name)?.into(),
            count: row.get("n")?,
        })
    };
    database.read().await?.fetch_as(query.bind(sale_id), read).await
}

fn read(row: &Row) -> Result<Delivery> {
    Ok(Delivery {
        id: row.get("id")?,
        channel: row.parse("channel", Channel::from_name)?.into(),
        event: row.parse("event", Event::from_name)?.into(),
        event_at_ms: row.get("event_at_ms")?,
        sale_id: row.get("sale_id")?,
        order_id: row.get("order_id")?,
        account_id: row.get("account_id")?,
        version: row.get("version")?,
        status: row
            .get::<Option<&str>>("status")?
            .and_then(OrderStatus::from_name)
            .unwrap_or_default()
            .into(),
        refund_due: row.get("refund_due")?,
        state: row.parse("state", DeliveryState::from_name)?.into(),
        attempts: row.get("attempts")?,
        trying_since_ms: row.get("trying_since_ms")?,
        due_at_ms: row.get("due_at_ms")?,
        last_error: row.get("last_error")?,
        traceparent: row.get("traceparent")?,
    })
}
