//! Checking a sale's books, and rebuilding its gate.

use seckill_api::Audit;

use crate::{
    app::{error::Result, state::App},
    sale::{self, SaleRuntime},
};

pub async fn check(sale: &SaleRuntime) -> Result<Audit> {
    Ok(sale::audit(sale).await?)
}

pub async fn repair(app: &App, operator: String, sale: &SaleRuntime) -> Result<Audit> {
    app.order_client.record_action(operator, "sale.repair", Some(sale.id()), "").await?;
    sale.repairer.repair().await?;
    check(sale).await
}
