//! Removes deliveries that are long settled.

use std::time::Duration;

use seckill_platform::{
    clock::{millis, now_ms},
    database::{Database, DatabaseError, sql},
    retry,
};

const DAY: Duration = Duration::from_secs(24 * 3600);
const KEEP_SENT_FOR: Duration = DAY.saturating_mul(30);
const KEEP_FAILED_FOR: Duration = DAY.saturating_mul(90);
const CLEAN_EVERY: Duration = Duration::from_secs(3600);
const ROWS_PER_STEP: i64 = 1_000;

pub async fn keep_cleaning(database: Database) {
    loop {
        retry::until_ok("the clean-up of deliveries", || clean(&database)).await;
        tokio::time::sleep(CLEAN_EVERY).await;
    }
}

/// Ids rise with time, so it walks them from the start and needs no index of its own.
async fn clean(database: &Database) -> Result<(), DatabaseError> {
    let [sent_before, failed_before] =
        [KEEP_SENT_FOR, KEEP_FAILED_FOR].map(|keep| now_ms() - millis(keep));
    let mut after = 0;
    loop {
        let query = sql("SELECT id, event_at_ms FROM deliveries WHERE id > ? ORDER BY id LIMIT ?");
        let query = query.bind(after).bind(ROWS_PER_STEP);
        let rows: Vec<(i64, i64)> = database
            .read()
            .await?
            .fetch_as(query, |row| Ok((row.get("id")?, row.get("event_at_ms")?)))
            .await?;
        let Some(&(last, _)) = rows.iter().rfind(|(_, at_ms)| *at_ms < sent_before) else {
            return Ok(());
        };
        let delete = sql("DELETE FROM deliveries WHERE id > ? AND id <= ? AND state <> 'pending'
            AND trying_since_ms < CASE WHEN state = 'failed' THEN ? ELSE ? END");
        database.write(delete.bind(after).bind(last).bind(failed_before).bind(sent_before)).await?;
        after = last;
    }
}
