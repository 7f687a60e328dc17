//! Paying, cancelling, refunding and otherwise changing orders that the caller names.

use seckill_domain::{
    Change, ChangeOutcome, OrderChange, OrderId, Refusal, SaleId, require::require_page_of_ids,
};

use seckill_platform::database::DatabaseError;

use crate::{
    error::{Error, Result},
    ledger::{
        Ledger,
        order_changes::{self, PaymentIds},
    },
    store::sale::{codes, orders},
};

/// One outcome for each change, in order.
pub async fn change(
    ledger: &Ledger,
    sale_id: SaleId,
    changes: &[OrderChange],
) -> Result<Vec<Result<ChangeOutcome, Refusal>>> {
    match attempt(ledger, sale_id, changes, PaymentIds::AssumeNew).await {
        Err(Error::Database(DatabaseError::Duplicate)) => {
            Box::pin(attempt(ledger, sale_id, changes, PaymentIds::LookUp)).await
        }
        outcomes => outcomes,
    }
}

async fn attempt(
    ledger: &Ledger,
    sale_id: SaleId,
    changes: &[OrderChange],
    payment_ids: PaymentIds,
) -> Result<Vec<Result<ChangeOutcome, Refusal>>> {
    let ids: Vec<OrderId> = changes.iter().map(|change| change.order_id).collect();
    require_page_of_ids(&ids)?;
    let mut sale = ledger.lock(sale_id).await?;
    let orders = orders::by_ids(&mut sale.transaction, sale_id, &ids).await?;
    let mut outcomes = order_changes::make(&mut sale, orders, changes, payment_ids).await?;
    for (request, outcome) in changes.iter().zip(&mut outcomes) {
        // For its new names.
        if let (Change::Exchange(_), Ok(ChangeOutcome::Done(order))) = (&request.change, outcome)
            && let Some(stored) =
                orders::with_payments(&mut sale.transaction, sale_id, order.id).await?
        {
            *order = stored;
        }
    }
    let has_codes = sale.header.rules.has_codes();
    ledger.finish(sale).await?;
    if has_codes {
        let done = outcomes.iter_mut().filter_map(|outcome| match outcome {
            Ok(ChangeOutcome::Done(order)) => Some(order),
            _ => None,
        });
        codes::attach(&mut ledger.database.read().await?, done.collect()).await?;
    }
    Ok(outcomes)
}
