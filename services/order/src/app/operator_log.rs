//! The log of what operators did.

use seckill_domain::{SaleId, require::require_page_limit};
use seckill_platform::database::Database;
use seckill_proto::Action;

use crate::{error::Result, store::global::operator_log};

/// For an action outside the order service, whose own are logged in their transactions.
pub async fn record(database: &Database, action: Action) -> Result<()> {
    let mut transaction = database.transaction().await?;
    operator_log::add(&mut transaction, vec![action]).await?;
    Ok(transaction.commit().await?)
}

pub async fn page(
    database: &Database,
    sale_id: Option<SaleId>,
    after_id: Option<i64>,
    limit: i64,
) -> Result<Vec<Action>> {
    require_page_limit(limit)?;
    Ok(operator_log::page(&mut database.read().await?, sale_id, after_id, limit).await?)
}
