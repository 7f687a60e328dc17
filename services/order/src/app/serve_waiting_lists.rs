//! Goes on with the waiting lists that one transaction could not work through.

use crate::{error::Result, ledger::Ledger, store::across};

/// One transaction for each such sale. Says whether there was any.
pub async fn go_on(ledger: &Ledger) -> Result<bool> {
    let due = across::sales::with_units_withheld(&mut ledger.database.read().await?).await?;
    for sale_id in &due {
        let mut sale = ledger.lock(*sale_id).await?;
        sale.release_withheld()?;
        ledger.finish(sale).await?;
    }
    Ok(!due.is_empty())
}
