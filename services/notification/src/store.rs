//! The delivery tables.

use std::collections::HashMap;

use seckill_domain::{Event, OrderId, OrderStatus, SaleId, limits::MAX_PAGE};
use seckill_platform::{
    clock,
    database::{Connection, Database, DatabaseError, Row, Sql, sql},
};
use seckill_proto::{Channel, DeliveryState, Named};

use crate::delivery::{Delivery, Notice, OrderVersion, Outcome, Topic};

type Result<T> = std::result::Result<T, DatabaseError>;

const SELECT: &str =
    "SELECT id, channel, event, event_at_ms, sale_id, order_id, account_id, version,
        status, refund_due, state, attempts, trying_since_ms, due_at_ms, last_error, traceparent
    FROM deliveries ";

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

/// Moves the cursor and adds the deliveries, or does nothing if another process moved it first.
pub async fn record(
    database: &Database,
    sale_id: SaleId,
    from: Option<i64>,
    to: i64,
    notices: Vec<Notice>,
) -> Result<()> {
    let advance = match from {
        None => sql("INSERT INTO delivery_cursors (number, sale_id) VALUES (?, ?)")
            .bind(to)
            .bind(sale_id.0),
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
    insert(&mut transaction, notices).await?;
    transaction.commit().await
}

/// Does nothing if this request is stored already.
pub async fn record_account_mail(database: &Database, notice: Notice) -> Result<()> {
    let mut transaction = database.transaction().await?;
    match insert(&mut transaction, vec![notice]).await {
        Ok(()) => transaction.commit().await,
        Err(DatabaseError::Duplicate) => Ok(()),
        Err(error) => Err(error),
    }
}

async fn insert(transaction: &mut Connection, notices: Vec<Notice>) -> Result<()> {
    let head = "INSERT INTO deliveries (channel, event, status, event_at_ms, sale_id, order_id, account_id,
        version, refund_due, state, attempts, trying_since_ms, due_at_ms, traceparent)";
    let now_ms = clock::now_ms();
    let rows = notices.into_iter().map(|notice| {
        let order = notice.topic.order();
        [
            notice.channel.name().into(),
            notice.event.name().into(),
            order.map(|order| order.status.name()).into(),
            notice.event_at_ms.into(),
            order.map(|order| order.sale_id.0).into(),
            order.map(|order| order.order_id.0).into(),
            notice.topic.account_id().into(),
            notice.topic.version().into(),
            order.map_or(0, |order| order.refund_due).into(),
            DeliveryState::Pending.name().into(),
            0.into(),
            now_ms.into(),
            // Somebody is waiting for an account's mail, so it goes ahead of a rush's.
            order.map_or(0, |_| now_ms).into(),
            notice.traceparent.into(),
        ]
    });
    transaction.insert(head, rows.collect()).await
}

/// Takes deliveries that are due, and hides them from other workers until `until_ms`.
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

pub struct Filter {
    pub sale_id: Option<SaleId>,
    pub order_id: Option<OrderId>,
    pub state: Option<DeliveryState>,
    pub after_id: Option<i64>,
}

/// Newest first.
pub async fn list(database: &Database, filter: Filter, limit: i64) -> Result<Vec<Delivery>> {
    let query = sql(SELECT)
        .push("WHERE id < ?")
        .bind(filter.after_id.unwrap_or(i64::MAX))
        .push_if(" AND sale_id = ?", filter.sale_id.map(i64::from))
        .push_if(" AND order_id = ?", filter.order_id.map(i64::from))
        .push_if(" AND state = ?", filter.state.map(Named::name))
        .push(" ORDER BY id DESC LIMIT ?")
        .bind(limit);
    database.read().await?.fetch_as(query, read).await
}

pub struct Count {
    pub channel: Channel,
    pub event: Event,
    pub state: DeliveryState,
    pub count: i64,
}

pub async fn count(database: &Database, sale_id: SaleId) -> Result<Vec<Count>> {
    let query = sql("SELECT channel, event, state, COUNT(*) AS n FROM deliveries WHERE sale_id = ?
        GROUP BY channel, event, state ORDER BY channel, event, state");
    let read = |row: &Row| {
        Ok(Count {
            channel: row.parse("channel", Channel::from_name)?,
            event: row.parse("event", Event::from_name)?,
            state: row.parse("state", DeliveryState::from_name)?,
            count: row.get("n")?,
        })
    };
    database.read().await?.fetch_as(query.bind(sale_id.0), read).await
}

fn read(row: &Row) -> Result<Delivery> {
    Ok(Delivery {
        id: row.get("id")?,
        notice: Notice {
            channel: row.parse("channel", Channel::from_name)?,
            event: row.parse("event", Event::from_name)?,
            event_at_ms: row.get("event_at_ms")?,
            topic: read_topic(row)?,
            traceparent: row.get("traceparent")?,
        },
        state: row.parse("state", DeliveryState::from_name)?,
        attempts: row.get("attempts")?,
        trying_since_ms: row.get("trying_since_ms")?,
        due_at_ms: row.get("due_at_ms")?,
        last_error: row.get("last_error")?,
    })
}

fn read_topic(row: &Row) -> Result<Topic> {
    let version = row.get("version")?;
    Ok(match row.get::<Option<i64>>("order_id")? {
        Some(order_id) => Topic::Order(OrderVersion {
            sale_id: SaleId(row.get("sale_id")?),
            order_id: OrderId(order_id),
            version,
            status: row.parse("status", OrderStatus::from_name)?,
            refund_due: row.get("refund_due")?,
        }),
        None => Topic::Account { id: row.get("account_id")?, requested_at_ms: version },
    })
}
