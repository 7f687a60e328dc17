//! An operator's change to all of a sale's orders that it applies to.

use seckill_domain::{
    Actor, Change, ChangeOutcome, Order, OrderChange, OrderId, OrderStatus, Refusal, SaleId,
    limits::MAX_PAGE, require::require,
};

use crate::{
    error::Result,
    ledger::{
        Ledger,
        order_changes::{self, PaymentIds},
    },
    store::sale::orders,
};

pub struct ChangedPage {
    pub changed: i64,
    /// Orders in a status for the change that could not take it, such as a refund of more than is left.
    pub refused: i64,
    /// Where to go on. `None` after the last page.
    pub last_id: Option<OrderId>,
}

/// A page at a time, so that purchases get the lock in between.
pub async fn change_page(
    ledger: &Ledger,
    operator: &str,
    sale_id: SaleId,
    change: &Change,
    after_id: OrderId,
) -> Result<ChangedPage> {
    require(!matches!(change, Change::Exchange(_) | Change::Ship(_)), || {
        "action: it is for one order at a time".into()
    })?;
    let mut sale = ledger.lock(sale_id).await?;
    let mut orders =
        orders::page(&mut sale.transaction, sale_id, after_id, MAX_PAGE as i64).await?;
    let last_id = orders.last().filter(|_| orders.len() == MAX_PAGE).map(|order| order.id);

    // An expired order is revived only by naming it, and a later deadline is left as it is.
    orders.retain(|order| match change {
        Change::Extend { pay_by_ms } => order.pay_by_ms.unwrap_or(0) < *pay_by_ms,
        Change::MarkPaid => order.status == OrderStatus::Unpaid,
        _ => true,
    });
    let versions: Vec<i64> = orders.iter().map(|order| order.version).collect();
    let for_order = |order: &Order| OrderChange {
        order_id: order.id,
        change: change.clone(),
        actor: Actor::Operator(operator.into()),
        gate: None,
    };
    let changes: Vec<OrderChange> = orders.iter().map(for_order).collect();
    let outcomes = order_changes::make(&mut sale, orders, &changes, PaymentIds::LookUp).await?;
    let (mut changed, mut refused) = (0, 0);
    for (outcome, version) in outcomes.into_iter().zip(versions) {
        match outcome {
            Ok(ChangeOutcome::Done(order)) => changed += i64::from(order.version > version),
            Ok(ChangeOutcome::AskGate(_)) => {}
            Err(Refusal::Conflict { code, .. }) => refused += i64::from(code != "wrong_status"),
            Err(refusal) => return Err(refusal.into()),
        }
    }
    ledger.finish(sale).await?;
    Ok(ChangedPage { changed, refused, last_id })
}
