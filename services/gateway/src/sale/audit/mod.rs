//! Checks a sale's three records against each other: its stock rows, its order rows and its gate.

mod books;
mod holds;

use seckill_api::Audit;

use super::runtime::SaleRuntime;
use crate::backends::Unavailable;

/// Tries at finding the gate and the books at the same log record.
const ATTEMPTS: usize = 3;
/// A larger sale is compared order by order only if its totals are off.
const MAX_ORDERS_ALWAYS_COMPARED: i64 = 10_000;

pub async fn audit(sale: &SaleRuntime) -> Result<Audit, Unavailable> {
    let reader = &sale.follower.reader;
    let (context, mut attempts_left) = (&reader.context, ATTEMPTS);
    loop {
        let books = context.deps.order_client.count_books(sale.id()).await?;
        let gate = reader.catch_up().await?;
        attempts_left -= 1;
        if gate.position.cursor != books.log_head && attempts_left > 0 {
            continue;
        }
        let mut audit = books::compare(&books, &gate, &context.gate_id(), sale.snapshot().terms());
        if audit.at_rest && (!audit.consistent || books.live_orders <= MAX_ORDERS_ALWAYS_COMPARED) {
            let faults = holds::misheld_units(context).await?;
            if !faults.is_empty() && reader.catch_up().await? == gate {
                audit.consistent = false;
                audit.problems.extend(faults);
            }
        }
        return Ok(audit);
    }
}
