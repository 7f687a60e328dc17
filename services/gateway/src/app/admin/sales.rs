//! Watching and changing sales.

use std::sync::Arc;

use seckill_api::{RoomCounts, SalePeriod};
use seckill_domain::{
    CampaignId, Refusal, Sale, SaleChange, SaleId, limits::MAX_PAGE, search::finds_sale,
};
use seckill_platform::clock;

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

/// All that is set must hold.
pub struct SaleFilter {
    pub rehearsals: bool,
    pub period: Option<SalePeriod>,
    pub campaign_id: Option<CampaignId>,
    pub words: Option<String>,
}

/// To its seller, a sale is open from the start of its presale.
fn period_of(Sale { terms, .. }: &Sale, now_ms: i64) -> SalePeriod {
    match now_ms {
        _ if now_ms >= terms.ends_at_ms => SalePeriod::Ended,
        _ if now_ms >= terms.opens_at_ms() => SalePeriod::Open,
        _ => SalePeriod::Upcoming,
    }
}

/// Latest start first, as the database has them, each with its backlog.
pub async fn list(
    app: &App,
    filter: &SaleFilter,
    mut after: Option<SaleId>,
    limit: usize,
) -> Result<Vec<(Sale, i64)>> {
    let (SaleFilter { rehearsals, period, campaign_id, words }, now_ms) = (filter, clock::now_ms());
    let is_wanted = |sale: &Sale| {
        period.is_none_or(|period| period == period_of(sale, now_ms))
            && campaign_id.is_none_or(|id| sale.terms.campaign_id == Some(id))
            && words.as_ref().is_none_or(|words| finds_sale(words, sale))
    };
    let with_backlog = |sale: Sale| {
        let backlog = app.sales.in_memory(sale.id).map_or(0, |runtime| runtime.backlog());
        (sale, backlog)
    };
    let ends_after_ms = period.filter(|period| *period != SalePeriod::Ended).map(|_| now_ms);
    let (mut found, mut page_size) = (Vec::new(), limit);
    loop {
        let page =
            app.order_client.list_sales(*rehearsals, ends_after_ms, after, page_size).await?;
        after = page.get(page_size - 1).map(|sale| sale.id);
        found.extend(page.into_iter().filter(is_wanted).map(with_backlog));
        if after.is_none() || found.len() >= limit {
            found.truncate(limit);
            return Ok(found);
        }
        page_size = MAX_PAGE;
    }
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
