//! Removing a rehearsal with its orders, or a real sale that has none.

use std::time::Duration;

use seckill_domain::{Refusal, Sale, SaleId};
use seckill_platform::{clock, database::Database};

use crate::{
    error::Result,
    ledger::Ledger,
    store::{
        across,
        global::operator_log,
        sale::{header, removal},
    },
};

/// For every gateway to see that the sale is over, have its last purchases committed, and remove
/// its gate.
const GRACE: Duration = Duration::from_secs(10);

/// Ends it at once, and leaves the deleting to [`delete_due`].
pub async fn schedule(ledger: &Ledger, operator: &str, sale_id: SaleId) -> Result<Sale> {
    let mut locked = ledger.lock(sale_id).await?;
    if !locked.header.is_rehearsal
        && removal::has_orders_or_entries(&mut locked.transaction, sale_id).await?
    {
        let detail =
            "the sale has orders or entries, so it cannot be deleted; end it or call it off";
        // The code is from when only rehearsals could be deleted.
        return Err(Refusal::conflict("not_a_rehearsal", detail).into());
    }
    let at_ms = locked.now_ms + clock::millis(GRACE);
    removal::schedule(&mut locked.transaction, sale_id, at_ms).await?;
    let action = operator_log::action(operator, "sale.remove", Some(sale_id), "");
    operator_log::add(&mut locked.transaction, vec![action]).await?;
    let sale = locked.as_stored().await?;
    ledger.finish(locked).await?;
    Ok(Sale { version: sale.version + 1, ..sale })
}

pub async fn delete_due(database: &Database) -> Result<()> {
    let due = across::sales::with_removal_due(&mut database.read().await?, clock::now_ms()).await?;
    for sale_id in due {
        while delete_page(database, sale_id).await? {}
    }
    Ok(())
}

/// Says whether more is left.
async fn delete_page(database: &Database, sale_id: SaleId) -> Result<bool> {
    let mut transaction = database.transaction().await?;
    let Some(header) = header::lock(&mut transaction, sale_id).await? else { return Ok(false) };
    // A purchase was still queued.
    if !header.is_rehearsal && removal::has_orders_or_entries(&mut transaction, sale_id).await? {
        removal::give_up(&mut transaction, sale_id).await?;
        return Ok(transaction.commit().await.map(|()| false)?);
    }
    let has_more = removal::delete_page(&mut transaction, sale_id).await?;
    transaction.commit().await?;
    Ok(has_more)
}
