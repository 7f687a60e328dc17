//! Compares the gate's holders with the order rows, one by one.

use std::collections::HashMap;

use futures_util::TryStreamExt;
use seckill_proto::{Named, Order};

use crate::{
    Unavailable,
    desk::Desk,
    gate::{Hold, Holder},
};

const MAX_NAMED: usize = 100;

fn units(quantity: i64, variant_id: i64) -> String {
    format!("{quantity} {} of variant {variant_id}", if quantity == 1 { "unit" } else { "units" })
}

/// `held` is what the gate has under this order's id.
fn fault(order: &Order, held: Option<(Holder, Hold)>) -> Option<String> {
    let (id, status) = (order.id, order.status().name());
    let ordered = || units(order.quantity, order.variant_id);
    let Some((holder, claim)) = held else {
        let unheld =
            || format!("order {id} is {status} with {}, which the gate does not hold", ordered());
        return order.status().is_live().then(unheld);
    };
    let held = || units(claim.quantity, claim.variant_id);
    if !order.status().is_live() {
        Some(format!("the gate holds {} for order {id}, which is {status}", held()))
    } else if (claim.quantity, claim.variant_id) != (order.quantity, order.variant_id) {
        Some(format!("the gate holds {} for order {id}, which has {}", held(), ordered()))
    } else {
        (order.holder != holder).then(|| format!("the gate holds order {id} for another buyer"))
    }
}

impl Desk {
    /// Means something only if neither the gate nor the orders changed meanwhile.
    pub(super) async fn misheld_units(&self) -> Result<Vec<String>, Unavailable> {
        let (mut held, mut faults) = (self.all_holders().await?, Vec::new());
        let mut pages = std::pin::pin!(self.parts.upstream.order_pages(self.sale_id(), false));
        while let Some(orders) = pages.try_next().await? {
            faults.extend(orders.iter().filter_map(|order| fault(order, held.remove(&order.id))));
        }
        faults.extend(held.into_iter().map(|(id, (_, claim))| {
            let held = units(claim.quantity, claim.variant_id);
            format!("the gate holds {held} for order {id}, which does not exist")
        }));
        if faults.len() > MAX_NAMED {
            let more = faults.split_off(MAX_NAMED).len();
            faults.push(format!("and {more} more orders on which the gate is wrong"));
        }
        Ok(faults)
    }

    /// By order id.
    async fn all_holders(&self) -> Result<HashMap<i64, (Holder, Hold)>, Unavailable> {
        let (mut held, mut from) = (HashMap::new(), 0);
        loop {
            let (next, some) = self.parts.gate.scan_holders(&self.gate_id, from).await?;
            held.extend(some.into_iter().map(|(holder, claim)| (claim.order_id, (holder, claim))));
            from = next;
            if from == 0 {
                return Ok(held);
            }
        }
    }
}
