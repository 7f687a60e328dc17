//! Reading committed orders by their ids or by their buyer.

use seckill_domain::{
    BuyerKey, Order, OrderId, SaleId,
    require::{require_page_limit, require_page_of_ids},
};
use seckill_platform::database::Database;

use crate::{
    error::Result,
    store::{
        across,
        sale::{orders, payments},
    },
};

/// Leaves out the orders that it does not know.
pub async fn by_ids(
    database: &Database,
    sale_id: SaleId,
    ids: &[OrderId],
    with_payments: bool,
) -> Result<Vec<Order>> {
    require_page_of_ids(ids)?;
    let mut connection = database.read().await?;
    let mut orders = orders::by_ids(&mut connection, sale_id, ids).await?;
    if with_payments {
        payments::attach(&mut connection, &mut orders).await?;
    }
    Ok(orders)
}

pub async fn of_buyer(
    database: &Database,
    buyer_key: BuyerKey,
    after_id: Option<OrderId>,
    limit: i64,
) -> Result<Vec<Order>> {
    require_page_limit(limit)?;
    Ok(across::orders::of_buyer(&mut database.read().await?, buyer_key, after_id, limit).await?)
}
