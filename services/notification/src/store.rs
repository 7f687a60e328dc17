//! The delivery tables.

use std::collections::HashMap;

use seckill_platform::database::{Connection, Database, DatabaseError, Row, Sql, sql};
use seckill_proto::{Event, MAX_PAGE, Named};

type Result<T> = std::result::Result<T, DatabaseError>;

/// One mail that an event calls for.
#[derive(Clone, Debug)]
pub struct Delivery {
    pub sale_id: i64,
    pub order_id: i64,
    pub number: i64,
    pub event: Event,
    pub created_at_ms: i64,
    pub traceparent: String,
}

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
    let head = "INSERT INTO deliveries (sale_id, order_id, number, event, state, attempts,
        created_at_ms, due_at_ms, traceparent)";
    let rows = deliveries.into_iter().map(|delivery| {
        [
            delivery.sale_id.into(),
            delivery.order_id.into(),
            delivery.number.into(),
            delivery.event.name().into(),
            "pending".into(),
            0.into(),
            delivery.created_at_ms.into(),
            delivery.created_at_ms.into(),
            delivery.traceparent.into(),
        ]
    });
    transaction.insert(head, rows.collect()).await?;
    transaction.commit().await
}

/// Takes deliveries that are due, and hides them from other couriers until `until_ms`.
pub async fn claim(
    database: &Database,
    now_ms: i64,
    until_ms: i64,
    limit: i64,
) -> Result<Vec<Delivery>> {
    let query = sql("SELECT sale_id, order_id, number, event, created_at_ms, traceparent
        FROM deliveries WHERE due_at_ms <= ? ORDER BY due_at_ms LIMIT ?");
    let query = query.bind(now_ms).bind(limit).for_update_skip_locked();
    let mut transaction = database.transaction().await?;
    let claimed = transaction.fetch_as(query, read).await?;
    if !claimed.is_empty() {
        postpone(&mut transaction, &claimed, until_ms).await?;
        transaction.commit().await?;
    }
    Ok(claimed)
}

pub async fn extend_claim(database: &Database, claimed: &[Delivery], until_ms: i64) -> Result<()> {
    let mut transaction = database.transaction().await?;
    postpone(&mut transaction, claimed, until_ms).await?;
    transaction.commit().await
}

pub async fn settle(database: &Database, claimed: &[Delivery], outcomes: &[Outcome]) -> Result<()> {
    let mut transaction = database.transaction().await?;
    for (delivery, outcome) in claimed.iter().zip(outcomes) {
        let (state, tried, due_at_ms, error) = match outcome {
            Outcome::Sent => ("sent", true, None, None),
            Outcome::Skipped => ("skipped", false, None, None),
            Outcome::Failed(error) => ("failed", true, None, Some(error)),
            Outcome::Deferred { until_ms, error } => {
                ("pending", true, Some(*until_ms), Some(error))
            }
            Outcome::NotTried { until_ms } => ("pending", false, Some(*until_ms), None),
        };
        let update = sql("UPDATE deliveries SET state = ?, attempts = attempts + ?, due_at_ms = ?,
            last_error = COALESCE(SUBSTR(?, 1, 200), last_error)");
        let update = update.bind(state).bind(tried).bind(due_at_ms).bind(error.cloned());
        transaction.execute(if_pending(update, delivery)).await?;
    }
    transaction.commit().await
}

async fn postpone(transaction: &mut Connection, claimed: &[Delivery], until_ms: i64) -> Result<()> {
    for delivery in claimed {
        let update = sql("UPDATE deliveries SET due_at_ms = ?").bind(until_ms);
        transaction.execute(if_pending(update, delivery)).await?;
    }
    Ok(())
}

fn if_pending(update: Sql, delivery: &Delivery) -> Sql {
    update
        .push(" WHERE sale_id = ? AND order_id = ? AND number = ? AND state = 'pending'")
        .bind(delivery.sale_id)
        .bind(delivery.order_id)
        .bind(delivery.number)
}

fn read(row: &Row) -> Result<Delivery> {
    Ok(Delivery {
        sale_id: row.get("sale_id")?,
        order_id: row.get("order_id")?,
        number: row.get("number")?,
        event: row.parse("event", Event::from_name)?,
        created_at_ms: row.get("created_at_ms")?,
        traceparent: row.get("traceparent")?,
    })
}
