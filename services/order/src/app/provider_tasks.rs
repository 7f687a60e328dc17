//! Handing gateways the orders about which a provider has to be called.

use seckill_domain::{Order, require::require_page_limit, sessions::TaskKind};
use seckill_platform::{clock, database::Database};

use crate::{
    error::Result,
    store::{across::provider_tasks, sale::orders},
};

const PAUSE_STEP_MS: i64 = 5_000;

/// Until a task is given out again. That is also how one is taken over from a gateway that died.
fn pause_ms(kind: TaskKind, claims: i64) -> i64 {
    let longest_ms = if kind == TaskKind::Watch { 300_000 } else { 20_000 };
    (PAUSE_STEP_MS * (claims + 1)).min(longest_ms)
}

pub async fn claim(database: &Database, kind: TaskKind, limit: i64) -> Result<Vec<Order>> {
    require_page_limit(limit)?;
    let now_ms = clock::now_ms();
    // Nearly always there is none, and in SQLite a transaction would hold up the commits.
    if !provider_tasks::any_due(&mut database.read().await?, kind, now_ms).await? {
        return Ok(Vec::new());
    }
    let mut transaction = database.transaction().await?;
    let tasks = provider_tasks::lock_due(&mut transaction, kind, now_ms, limit).await?;
    for task in &tasks {
        provider_tasks::put_off(&mut transaction, task, now_ms + pause_ms(kind, task.claims))
            .await?;
    }
    transaction.commit().await?;
    let (mut snapshot, mut found) = (database.snapshot().await?, Vec::new());
    for task in tasks {
        found.extend(orders::with_payments(&mut snapshot, task.sale_id, task.order_id).await?);
    }
    Ok(found)
}

pub async fn count(database: &Database, kind: TaskKind) -> Result<i64> {
    Ok(provider_tasks::count(&mut database.read().await?, kind).await?)
}
