//! Compares the gate's holds with the order rows, one by one.

use std::collections::HashMap;

use futures_util::TryStreamExt;
use seckill_domain::{BuyerKey, Order};

use crate::{
    backends::{Unavailable, gate::Hold},
    sale::context::SaleContext,
};

const MAX_NAMED: usize = 100;

fn units(quantity: i64, variant_id: i64) -> String {
    format!("{quantity} {} of variant {variant_id}", if quantity == 1 { "unit" } else { "units" })
}

/// `held` is what the gate has under this order's id.
fn fault(order: &Order, held: Option<(BuyerKey, Hold)>) -> Option<String> {
    let (id, status) = (order.id, order.status.name());
    let ordered = || units(order.quantity, order.variant_id.0);
    let Some((buyer_key, hold)) = held else {
        let unheld =
            || format!("order {id} is {status} with {}, which the gate does not hold", ordered());
        return order.status.is_live().then(unheld);
    };
    let held = || units(hold.quantity, hold.variant_id);
    if !order.status.is_live() {
        Some(format!("the gate holds {} for order {id}, which is {status}", held()))
    } else if (hold.quantity, hold.variant_id) != (order.quantity, order.variant_id.0) {
        Some(format!("the gate holds {} for order {id}, which has {}", held(), ordered()))
    } else {
        (order.buyer_key != buyer_key)
            .then(|| format!("the gate holds order {id} for another buyer"))
    }
}

/// Means something only if neither the gate nor the orders changed meanwhile.
pub async fn misheld_units(context: &SaleContext) -> Result<Vec<String>, Unavailable> {
    let (mut held, mut faults) = (all_holds(context).await?, Vec::new());
    let mut pages = std::pin::pin!(context.deps.order_client.order_pages(context.id(), false));
    while let Some(orders) = pages.try_next().await? {
        faults.extend(orders.iter().filter_map(|order| fault(order, held.remove(&order.id.0))));
    }
    faults.extend(held.into_iter().map(|(id, (_, hold))| {
        let held = units(hold.quantity, hold.variant_id);
        format!("the gate holds {held} for order {id}, which does not exist")
    }));
    if faults.len() > MAX_NAMED {
        let more = faults.split_off(MAX_NAMED).len();
        faults.push(format!("and {more} more orders on which the gate is wrong"));
    }
    Ok(faults)
}

/// By order id.
async fn all_holds(context: &SaleContext) -> Result<HashMap<i64, (BuyerKey, Hold)>, Unavailable> {
    let (mut held, mut from) = (HashMap::new(), 0);
    loop {
        let (next, some) = context.deps.gate.scan_holders(&context.gate_id(), from).await?;
        held.extend(some.into_iter().map(|(buyer_key, hold)| (hold.order_id, (buyer_key, hold))));
        from = next;
        if from == 0 {
            return Ok(held);
        }
    }
}
