//! A code for each paid unit, given out in the transaction that makes it paid.

use std::collections::BTreeMap;

use seckill_domain::{CodeSource, OrderId, VariantId, codes::generate};

use super::locked_sale::LockedSale;
use crate::{error::Result, store::sale::codes};

pub async fn issue(sale: &mut LockedSale, source: CodeSource) -> Result<()> {
    let mut by_variant: BTreeMap<VariantId, Vec<OrderId>> = BTreeMap::new();
    for (order_id, variant_id, quantity) in sale.newly_paid() {
        let units = std::iter::repeat_n(order_id, quantity as usize);
        by_variant.entry(variant_id).or_default().extend(units);
    }
    let transaction = &mut sale.transaction;
    for (variant_id, order_ids) in by_variant {
        let texts = match source {
            CodeSource::Uploaded => {
                codes::some_spare(transaction, sale.id, variant_id, order_ids.len()).await?
            }
            CodeSource::Generated => order_ids.iter().map(|_| generate(&mut rand::rng())).collect(),
        };
        let issued = texts.into_iter().zip(order_ids).collect();
        codes::issue(transaction, sale.id, variant_id, source, issued).await?;
    }
    Ok(())
}
