//! Fulfilling many orders from the warehouse's spreadsheet.

use std::collections::HashMap;

use futures_util::{StreamExt, stream};
use seckill_api::ShipmentsRead;
use seckill_domain::{Actor, Change, Refusal, limits::MAX_PAGE, state_machine};
use seckill_platform::clock;
use seckill_text::sheet::mistakes::Mistakes;

use super::shipment_file::{self, Parcel};
use crate::{
    app::{App, error::Result},
    sale::SaleRuntime,
};

const CHANGES_AT_ONCE: usize = 256;
const MAX_DETAIL_LINES: usize = 50;

/// Nothing is changed unless every row is right. If it is cut short, it is safe to send again.
pub async fn fulfil(
    app: &App,
    operator: String,
    sale: &SaleRuntime,
    file: &[u8],
    carrier: &str,
    dry_run: bool,
) -> Result<ShipmentsRead> {
    let mut mistakes = Mistakes::default();
    let (parcels, skipped) = shipment_file::read(file, carrier, &mut mistakes)
        .map_err(|why| Refusal::invalid(format!("file: {why:#}")))?;
    let mut changes = Vec::new();
    for page in parcels.chunks(MAX_PAGE) {
        let ids: Vec<_> = page.iter().map(|parcel| parcel.order_id).collect();
        let orders = app.order_client.orders_by_id(sale.id(), &ids, true).await?;
        let orders: HashMap<_, _> = orders.into_iter().map(|order| (order.id, order)).collect();
        for Parcel { row, order_id, shipment } in page {
            let change = Change::Ship(Box::new(shipment.clone()));
            match orders
                .get(order_id)
                .map(|order| state_machine::would_change(order, &change, clock::now_ms()))
            {
                None => mistakes.in_row(*row, format!("this sale has no order {order_id}")),
                Some(Err(refusal)) => mistakes.in_row(*row, refusal),
                Some(Ok(is_new)) => changes.extend(is_new.then_some((*order_id, change))),
            }
        }
    }
    if !mistakes.is_empty() {
        let lines: Vec<_> =
            mistakes.to_string().lines().take(1 + MAX_DETAIL_LINES).map(str::to_owned).collect();
        return Err(Refusal::invalid(format!(
            "file: nothing was changed, because of {}",
            lines.join("\n")
        ))
        .into());
    }
    let read =
        ShipmentsRead { changed: changes.len(), unchanged: parcels.len() - changes.len(), skipped };
    changes.retain(|_| !dry_run);
    let apply = |(order_id, change)| {
        sale.changes.apply(order_id, change, Actor::Operator(operator.clone()))
    };
    let mut results = stream::iter(changes).map(apply).buffer_unordered(CHANGES_AT_ONCE);
    while let Some(result) = results.next().await {
        result?;
    }
    Ok(read)
}
