//! What operators did.

use seckill_api::ActionView;
use seckill_domain::SaleId;

use crate::app::{error::Result, state::App};

/// Newest first.
pub async fn list(
    app: &App,
    sale_id: Option<SaleId>,
    after_id: Option<i64>,
    limit: usize,
) -> Result<Vec<ActionView>> {
    Ok(app.order_client.list_actions(sale_id, after_id, limit).await?)
}
