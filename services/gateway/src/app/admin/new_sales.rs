//! Creating a sale.

use std::sync::Arc;

use seckill_domain::{NewSale, Sale};
use seckill_platform::clock;

use super::sales;
use crate::{
    app::{error::Result, providers::amounts, state::App},
    sale::SaleRuntime,
};

const WEEK_MS: i64 = 7 * 24 * 3_600_000;

pub async fn create(app: &App, operator: String, sale: NewSale) -> Result<Arc<SaleRuntime>> {
    amounts::check_sale(app, &sale.terms, &sale.variants)?;
    let sale = app.order_client.create_sale(operator, sale).await?;
    Ok(sales::take_in(app, sale).await)
}

pub async fn duplicate(
    app: &App,
    operator: String,
    sale: &Sale,
    starts_at_ms: Option<i64>,
) -> Result<Arc<SaleRuntime>> {
    let starts_at_ms =
        starts_at_ms.unwrap_or(sale.terms.starts_at_ms.max(clock::now_ms()) + WEEK_MS);
    create(app, operator, NewSale::copy_of(sale, starts_at_ms)).await
}
