//! Reading back what operators have uploaded to a sale.

use seckill_domain::{ListKind, SaleId, require::require_page_limit};
use seckill_platform::database::Database;

use crate::{error::Result, store::sale::list_members};

/// Gives the values in the order of their bytes, and the size of the whole list.
pub async fn page(
    database: &Database,
    sale_id: SaleId,
    list: ListKind,
    after: &str,
    limit: i64,
) -> Result<(Vec<String>, i64)> {
    require_page_limit(limit)?;
    let mut snapshot = database.snapshot().await?.for_scans();
    let values = list_members::page(&mut snapshot, sale_id, list, after, limit).await?;
    Ok((values, list_members::size(&mut snapshot, sale_id, list).await?))
}
