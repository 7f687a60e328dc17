//! Fulfilling many orders from the warehouse's spreadsheet.

use std::collections::HashMap;

use futures_util::{StreamExt, stream};
use seckill_api::ShipmentsRead;
use seckill_domain::{Actor, Change, Refusal, limits::MAX_PAGE, state_machine};
use seckill_platform::clock;
use seckill_text::{
    sheet::mistakes::Mistakes,
    shipment_sheet::{self, Parcel, ShipmentSheet},
};

use super::upload::Upload;
use crate::{
    app::{App, error::Result},
    sale::SaleRuntime,
};

const CHANGES_AT_ONCE: usize = 256;

/// Nothing is changed unless every row is right. If it is cut short, it is safe to send again.
pub async fn fulfil(
    app: &App,
    operator: String,
    sale: &SaleRuntime,
    upload: Upload,
    carrier: String,
) -> Result<ShipmentsRead> {
    let dry_run = upload.dry_run;
    let read = upload.read(move |file, options| {
        let mut mistakes = Mistakes::default();
        Ok((shipment_sheet::read(file, &options, &carrier, &mut mistakes)?, mistakes))
    });
    let (ShipmentSheet { parcels, without_number, understood }, mut mistakes) = read.await?;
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
        return Err(
            Refusal::invalid(format!("file: nothing was changed, because of {mistakes}")).into()
        );
    }
    let read = ShipmentsRead {
        changed: changes.len(),
        unchanged: parcels.len() - changes.len(),
        skipped: without_number,
        understood: understood.into(),
    };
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
