//! Creating one sale, or many at once.

use seckill_platform::clock;
use std::sync::Arc;

use seckill_api::Import;
use seckill_domain::{NewSale, Sale, SaleSnapshot};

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

/// All or nothing.
pub async fn import(app: &App, operator: String, import: Import) -> Result<Vec<SaleSnapshot>> {
    let Import { sales, dry_run } = import;
    let sales = sales.into_iter().enumerate().map(|(index, sale)| {
        NewSale::try_from(sale)
            .and_then(|sale| amounts::check_sale(app, &sale.terms, &sale.variants).map(|()| sale))
            .map_err(|refusal| refusal.within(&format!("sales[{index}].")).into())
    });
    let sales = sales.collect::<Result<_>>()?;
    let created = app.order_client.create_sales(operator, sales, dry_run).await?;
    let snapshot = |sale| {
        if dry_run {
            SaleSnapshot::from(sale)
        } else {
            SaleSnapshot::clone(&app.sales.learn(sale).snapshot())
        }
    };
    Ok(created.into_iter().map(snapshot).collect())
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
