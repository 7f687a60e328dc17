//! Ends the holds that were not paid in time. Every order service sweeps; the sale's lock decides.

use futures_util::{StreamExt, stream};
use seckill_domain::{Actor, Change, Order, OrderChange, SaleId, limits::MAX_PAGE, sessions};
use seckill_platform::clock;

use crate::{
    error::Result,
    ledger::{
        Ledger,
        order_changes::{self, PaymentIds},
    },
    store::{across, global::uptime, sale::orders},
};

const SALES_AT_ONCE: usize = 4;

/// One page for each sale that has a hold due. Says whether more is waiting.
pub async fn sweep(ledger: &Ledger) -> Result<bool> {
    let mut connection = ledger.database.read().await?;
    let horizon_ms = uptime::read(&mut connection).await?.horizon_ms(clock::now_ms());
    let due = across::sales::with_holds_due(&mut connection, horizon_ms).await?;
    drop(connection);

    let pages = stream::iter(due)
        .map(|sale_id| expire_page(ledger, sale_id))
        .buffer_unordered(SALES_AT_ONCE);
    let results: Vec<Result<bool>> = pages.collect().await;
    results.into_iter().try_fold(false, |more, result| Ok(result? || more))
}

async fn expire_page(ledger: &Ledger, sale_id: SaleId) -> Result<bool> {
    let mut sale = ledger.lock(sale_id).await?;
    if sale.header.paused {
        return Ok(false);
    }
    let (uptime, now_ms) = (uptime::read(&mut sale.transaction).await?, sale.now_ms);
    let horizon_ms = uptime.horizon_ms(now_ms);
    let overdue =
        orders::overdue(&mut sale.transaction, sale_id, horizon_ms, MAX_PAGE as i64).await?;
    let is_called_off = sale.is_called_off();
    let change = |order: &Order| OrderChange {
        order_id: order.id,
        change: match uptime.grace_for(order, now_ms) {
            _ if is_called_off => Change::CallOff,
            Some(pay_by_ms) => Change::Extend { pay_by_ms },
            None => sessions::at_deadline(order, now_ms),
        },
        actor: Actor::Service("system".into()),
        gate: None,
    };
    let changes: Vec<OrderChange> = overdue.iter().map(change).collect();
    for outcome in order_changes::make(&mut sale, overdue, &changes, PaymentIds::LookUp).await? {
        outcome?;
    }
    sale.header.next_expiry_ms = orders::earliest_deadline(&mut sale.transaction, sale_id).await?;
    ledger.finish(sale).await?;
    Ok(changes.len() == MAX_PAGE)
}
