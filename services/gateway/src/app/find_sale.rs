//! The sale that a request names.

use seckill_platform::links::PREVIEW;
use std::sync::Arc;

use seckill_domain::{OrderId, Refusal, SaleId, Visibility};

use super::{
    error::{Error, Result},
    orders::{self, Proof},
    state::App,
};
use crate::sale::SaleRuntime;

const NO_SUCH_SALE: Refusal = Refusal::not_found("sale");

/// Drafts included.
pub async fn any(app: &App, id: SaleId) -> Result<Arc<SaleRuntime>> {
    Ok(app.sales.get(id).await?.ok_or(NO_SUCH_SALE)?)
}

/// To buyers, a draft does not exist.
pub async fn visible(app: &App, id: SaleId) -> Result<Arc<SaleRuntime>> {
    let sale = app.sales.get(id).await?;
    let sale = sale.filter(|sale| !is_draft(sale));
    Ok(sale.ok_or(NO_SUCH_SALE)?)
}

/// A draft too, for whoever has its link.
pub async fn previewed(app: &App, id: SaleId, key: &str) -> Result<Arc<SaleRuntime>> {
    if !app.order_keys.is_key_for(key, PREVIEW, id.0, 0) {
        return Err(NO_SUCH_SALE.into());
    }
    any(app, id).await
}

pub fn is_draft(sale: &SaleRuntime) -> bool {
    sale.snapshot().terms().visibility == Visibility::Draft
}

/// A sale that has been made a draft again still exists for whoever has an order or an entry in it.
pub async fn require_part_in(
    app: &App,
    draft: &SaleRuntime,
    proof: Proof,
    order_id: Option<OrderId>,
) -> Result<()> {
    let has_part = match (order_id, proof) {
        (Some(id), Proof::Link(key)) => app.order_keys.opens(&key, draft.id().0, id.0),
        (Some(id), Proof::Buyer(key)) => {
            draft.lookups.order(id).await?.is_some_and(|order| order.buyer_key == key)
        }
        (None, Proof::Buyer(key)) => {
            orders::current(app, draft, key).await?.is_some()
                || draft.entries.of(key).await?.is_some()
        }
        (None, Proof::Link(_)) => false,
    };
    has_part.then_some(()).ok_or(Error::Refused(NO_SUCH_SALE))
}
