//! The sales that anybody may see, from memory.

use std::{cmp::Reverse, sync::Arc};

use seckill_domain::{Refusal, SaleId, SaleSnapshot, Visibility};

use super::{error::Result, state::App};
use crate::sale::CachedSnapshot;

/// Latest start first.
pub async fn public_sales(
    app: &App,
    after: Option<SaleId>,
    now_ms: i64,
) -> Result<Vec<Arc<CachedSnapshot>>> {
    let rank = |snapshot: &SaleSnapshot| Reverse((snapshot.terms().starts_at_ms, snapshot.sale.id));
    let mut snapshots: Vec<_> = app.sales.all()?.iter().map(|sale| sale.snapshot()).collect();
    snapshots.retain(|snapshot| {
        snapshot.terms().visibility == Visibility::Public && now_ms < snapshot.sale.current_until_ms
    });
    if let Some(after) = after {
        let last = app.sales.get(after).await?;
        let last =
            last.ok_or(Refusal::invalid("after: this is not a cursor of this list"))?.snapshot();
        snapshots.retain(|snapshot| rank(snapshot) > rank(&last));
    }
    snapshots.sort_unstable_by_key(|snapshot| rank(snapshot));
    Ok(snapshots)
}
