//! Ends the holds that were not paid in time. Every order service sweeps; the sale's lock decides.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use seckill_platform::{clock, database::sql, retry::Outage};
use seckill_proto::{
    MAX_PAGE, Order, OrderChange,
    change::{Kind, Plain},
    order_change::Actor,
};

use super::{batch::Batch, uptime::Uptime};
use crate::{error::Result, ledger::Ledger, orders::store};

const SWEEP_EVERY: Duration = Duration::from_millis(250);
const SALES_AT_ONCE: usize = 4;

pub async fn keep_expiring(ledger: Ledger) {
    let mut outage = Outage::of("the expiry of holds");
    loop {
        if outage.observe(sweep(&ledger).await) != Some(true) {
            tokio::time::sleep(SWEEP_EVERY).await;
        }
    }
}

/// One page for each sale that has a hold due. Says whether more is waiting.
async fn sweep(ledger: &Ledger) -> Result<bool> {
    let mut connection = ledger.database.read().await?;
    let horizon_ms = Uptime::read(&mut connection).await?.horizon_ms(clock::now_ms());
    let query = sql("SELECT id FROM sales WHERE next_expiry_ms <= ? AND paused_at_ms IS NULL");
    let due: Vec<i64> = connection.fetch_as(query.bind(horizon_ms), |row| row.get("id")).await?;
    drop(connection);

    let pages = stream::iter(due)
        .map(|sale_id| expire_page(ledger, sale_id))
        .buffer_unordered(SALES_AT_ONCE);
    let results: Vec<Result<bool>> = pages.collect().await;
    results.into_iter().try_fold(false, |more, result| Ok(result? || more))
}

async fn expire_page(ledger: &Ledger, sale_id: i64) -> Result<bool> {
    let mut sale = ledger.lock(sale_id).await?;
    if sale.paused {
        return Ok(false);
    }
    let (uptime, now_ms) = (Uptime::read(&mut sale.transaction).await?, sale.now_ms);
    let overdue = store::overdue(sale_id, uptime.horizon_ms(now_ms), MAX_PAGE as i64);
    let overdue = store::load(&mut sale.transaction, overdue).await?;
    let change = |order: &Order| OrderChange {
        order_id: order.id,
        change: Some(
            uptime.grace_for(order, now_ms).map_or(Plain::Expire.into(), Kind::ExtendToMs).into(),
        ),
        actor: Some(Actor::Service("system".into())),
        gate: None,
    };
    let changes: Vec<OrderChange> = overdue.iter().map(change).collect();
    for result in Batch::run(&mut sale, overdue, &changes).await? {
        result?;
    }
    sale.next_expiry_ms = store::earliest_deadline(&mut sale.transaction, sale_id).await?;
    ledger.finish(sale).await?;
    Ok(changes.len() == MAX_PAGE)
}
