//! Watching and changing sales.

use std::sync::Arc;

use seckill_api::RoomCounts;
use seckill_domain::{Refusal, Sale, SaleChange, SaleId};

use crate::{
    app::{error::Result, find_sale, providers::amounts, state::App},
    backends::room::Headcount,
    sale::SaleRuntime,
};

/// For a sale that has just been written, so that this gateway shows it from this answer on.
pub(super) async fn take_in(app: &App, sale: Sale) -> Arc<SaleRuntime> {
    let sale = app.sales.learn(sale);
    sale.follower.show_changes().await;
    sale
}

/// Latest start first, as the database has them, each with its backlog.
pub async fn list(
    app: &App,
    rehearsals: bool,
    after: Option<SaleId>,
    limit: usize,
) -> Result<Vec<(Sale, i64)>> {
    let with_backlog = |sale: Sale| {
        let backlog = app.sales.in_memory(sale.id).map_or(0, |runtime| runtime.backlog());
        (sale, backlog)
    };
    Ok(app
        .order_client
        .list_sales(rehearsals, after, limit)
        .await?
        .into_iter()
        .map(with_backlog)
        .collect())
}

pub async fn change(
    app: &App,
    operator: String,
    sale: &SaleRuntime,
    change: SaleChange,
) -> Result<Arc<SaleRuntime>> {
    match &change {
        SaleChange::Edit(edit) => amounts::check_edit(app, &sale.snapshot().sale, edit)?,
        SaleChange::AddVariant(new) => {
            amounts::check_sale(app, sale.snapshot().terms(), std::slice::from_ref(new))?
        }
        _ => {}
    }
    if change == SaleChange::SetPaused(false) {
        sale.repairer.lift_halt().await?;
    }
    let changed = app.order_client.change_sale(operator, sale.id(), change).await?;
    Ok(take_in(app, changed).await)
}

pub async fn remove_sale(app: &App, operator: String, sale_id: SaleId) -> Result<()> {
    let sale = find_sale::any(app, sale_id).await?;
    if sale.snapshot().terms().rehearsal.is_none() && sale.has_queued_purchases().await? {
        return Err(Refusal::conflict(
            "not_a_rehearsal",
            "the sale has purchases that are being confirmed",
        )
        .into());
    }
    take_in(app, app.order_client.remove_sale(operator, sale_id).await?).await;
    Ok(())
}

pub async fn count_room(sale: &SaleRuntime) -> Result<RoomCounts> {
    let Headcount { arrived, in_line } = sale.room.headcount().await?;
    Ok(RoomCounts { arrived, in_line })
}
