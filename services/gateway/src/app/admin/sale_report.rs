//! How one sale went: over time, by variant, and from the queue to the payment.

use std::pin::pin;

use futures_util::TryStreamExt;
use seckill_api::{SaleReport, Time, VariantReport};
use seckill_domain::{Order, OrderStatus};

use crate::{
    app::{error::Result, state::App},
    sale::SaleRuntime,
};

const MAX_STEPS: i64 = 120;
const LEAST_STEPS: i64 = 10;

/// It reads the orders, as an export does.
pub async fn of(app: &App, runtime: &SaleRuntime) -> Result<SaleReport> {
    let sale = runtime.snapshot().sale.clone();
    let variant = |it: &seckill_domain::Variant| VariantReport {
        variant_id: it.id.into(),
        ..Default::default()
    };
    let mut report = SaleReport {
        currency: sale.terms.currency.clone(),
        variants: sale.variants.iter().map(variant).collect(),
        ..SaleReport::default()
    };
    let (mut purchases, mut pages) =
        (Vec::new(), pin!(app.order_client.order_pages(sale.id, true)));
    while let Some(orders) = pages.try_next().await? {
        purchases.extend(orders.iter().filter_map(|order| add(&mut report, order)));
    }
    (report.from, report.step_secs, report.units) = over_time(sale.terms.opens_at_ms(), &purchases);
    if let Some(raffle) = &sale.raffle {
        report.queued =
            Some(if raffle.drawn_at_ms.is_some() { raffle.placed } else { sale.open_entries });
    } else if sale.terms.rules.waiting_room.is_some() {
        let count = runtime.room.headcount().await.ok();
        // A room forgets its people when it loses its memory, and a part would mislead.
        report.queued =
            count.map(|it| it.arrived).filter(|arrived| *arrived >= report.bought.max(1));
    }
    Ok(report)
}

/// Gives the time and the units of an order that counts as sold.
fn add(report: &mut SaleReport, order: &Order) -> Option<(i64, i64)> {
    report.bought += i64::from(order.status != OrderStatus::Rejected);
    report.paid += i64::from(order.paid_at_ms.is_some());
    if !matches!(order.status, OrderStatus::Paid | OrderStatus::Fulfilled) {
        return None;
    }
    let variant = report.variants.iter_mut().find(|it| it.variant_id == order.variant_id.into())?;
    variant.units += order.quantity;
    variant.revenue = variant.revenue.saturating_add(order.total.amount - order.refunded_amount());
    Some((order.created_at_ms, order.quantity))
}

/// From the opening to the last purchase. The start may have been moved since the first.
fn over_time(opens_at_ms: i64, purchases: &[(i64, i64)]) -> (Time, i64, Vec<i64>) {
    let times = || purchases.iter().map(|(at_ms, _)| at_ms / 1000);
    let from_secs = times().fold(opens_at_ms / 1000, i64::min);
    let span_secs = times().fold(from_secs, i64::max) - from_secs;
    let step_secs = span_secs / MAX_STEPS + 1;
    let mut units = vec![0; (span_secs / step_secs + 1).max(LEAST_STEPS) as usize];
    for (at_ms, quantity) in purchases {
        units[((at_ms / 1000 - from_secs) / step_secs) as usize] += quantity;
    }
    (Time(from_secs * 1000), step_secs, units)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_purchase_falls_into_one_of_at_most_120_steps() {
        assert_eq!(over_time(5_000, &[]), (Time(5_000), 1, vec![0; 10]));
        assert_eq!(over_time(5_000, &[(3_900, 2), (5_100, 1)]).2[..3], [2, 0, 1]);
        for (last_secs, step_secs, steps) in [(119, 1, 120), (120, 2, 61), (239, 2, 120)] {
            let (_, step, units) = over_time(0, &[(0, 1), (last_secs * 1000, 4)]);
            assert_eq!((step, units.len(), units[0], units[steps - 1]), (step_secs, steps, 1, 4));
        }
    }
}
