//! The sale that a request names.

use seckill_platform::links::PREVIEW;
use std::sync::Arc;

use seckill_domain::{Refusal, SaleId, Visibility};

use super::{error::Result, state::App};
use crate::sale::SaleRuntime;

const NO_SUCH_SALE: Refusal = Refusal::not_found("sale");

/// Drafts included.
pub async fn any(app: &App, id: SaleId) -> Result<Arc<SaleRuntime>> {
    Ok(app.sales.get(id).await?.ok_or(NO_SUCH_SALE)?)
}

/// To buyers, a draft does not exist.
pub async fn visible(app: &App, id: SaleId) -> Result<Arc<SaleRuntime>> {
    let sale = app.sales.get(id).await?;
    let sale = sale.filter(|sale| sale.snapshot().terms().visibility != Visibility::Draft);
    Ok(sale.ok_or(NO_SUCH_SALE)?)
}

/// A draft too, for whoever has its link.
pub async fn previewed(app: &App, id: SaleId, key: &str) -> Result<Arc<SaleRuntime>> {
    if !app.order_keys.is_key_for(key, PREVIEW, id.0, 0) {
        return Err(NO_SUCH_SALE.into());
    }
    any(app, id).await
}
