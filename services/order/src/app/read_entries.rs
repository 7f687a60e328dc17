//! Reading entries in a raffle or on a waiting list.

use seckill_domain::{
    BuyerKey, Entry, SaleId, TicketId,
    limits::MAX_PAGE,
    require::{require_in, require_page_limit},
};
use seckill_platform::database::Database;

use crate::{error::Result, store::sale::entries};

/// With their positions. Leaves out the buyers who have none.
pub async fn of_buyers(
    database: &Database,
    sale_id: SaleId,
    buyer_keys: &[BuyerKey],
) -> Result<Vec<Entry>> {
    require_in("holders", buyer_keys.len() as i64, 1..=MAX_PAGE as i64)?;
    let mut snapshot = database.snapshot().await?;
    let mut found = entries::of_buyers(&mut snapshot, sale_id, buyer_keys).await?;
    entries::add_positions(&mut snapshot, sale_id, found.iter_mut().collect()).await?;
    Ok(found)
}

pub async fn page(
    database: &Database,
    sale_id: SaleId,
    after_ticket: TicketId,
    limit: i64,
) -> Result<Vec<Entry>> {
    require_page_limit(limit)?;
    Ok(entries::page(&mut database.read().await?, sale_id, after_ticket, limit).await?)
}
