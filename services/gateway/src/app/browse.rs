//! The sales that anybody may see, from memory.

use std::sync::Arc;

use seckill_api::{Page, PublicCampaign, Round, SaleOrder, SalePeriod, SaleView};
use seckill_domain::{CampaignId, Refusal, SaleId, SaleSnapshot, Terms, Visibility};
use seckill_platform::clock;

use super::{
    error::Result,
    page_cache::SharedBody,
    state::{App, ListKey},
};
use crate::{backends::order_client::CallError, sale::CachedSnapshot};

fn period_of(terms: &Terms, now_ms: i64) -> SalePeriod {
    if now_ms >= terms.ends_at_ms {
        SalePeriod::Ended
    } else if now_ms >= terms.starts_at_ms {
        SalePeriod::Open
    } else {
        SalePeriod::Upcoming
    }
}

/// One page as JSON. Its counts are up to a second old.
pub async fn public_sales(
    app: &App,
    period: Option<SalePeriod>,
    order: SaleOrder,
    after: Option<SaleId>,
    limit: usize,
) -> Result<Arc<SharedBody>> {
    let now_ms = clock::now_ms();
    let rank = |snapshot: &SaleSnapshot| {
        let (terms, id) = (snapshot.terms(), snapshot.sale.id.0);
        match (order, period_of(terms, now_ms)) {
            (SaleOrder::Latest, _) => (0, -terms.starts_at_ms, 0, -id),
            (SaleOrder::Current, period) => {
                let (group, start) = match period {
                    SalePeriod::Open => (0, -terms.starts_at_ms),
                    SalePeriod::Upcoming => (1, terms.starts_at_ms),
                    SalePeriod::Ended => (2, -terms.starts_at_ms),
                };
                (group, start, terms.campaign_id.map_or(0, i64::from), id)
            }
        }
    };
    let mut after_rank = None;
    if let Some(after) = after {
        let last = app.sales.get(after).await?;
        let last = last.ok_or(Refusal::invalid("after: this is not a cursor of this list"))?;
        after_rank = Some(rank(&last.snapshot()));
    }
    let revision = app.sales.revision()?;
    let is_listed = |snapshot: &Arc<CachedSnapshot>| {
        let terms = snapshot.terms();
        is_public(snapshot, now_ms)
            && period.is_none_or(|period| period == period_of(terms, now_ms))
            && after_rank.is_none_or(|after| rank(snapshot) > after)
    };
    let render = || {
        let sales = app.sales.all().unwrap_or_default();
        let mut snapshots: Vec<_> =
            sales.iter().map(|sale| sale.snapshot()).filter(is_listed).collect();
        snapshots.sort_by_cached_key(|snapshot| rank(snapshot));
        let view = |snapshot: Arc<CachedSnapshot>| SaleView::for_buyers(&snapshot, now_ms);
        serde_json::to_vec(&Page::of(snapshots, limit, |snapshot| snapshot.sale.id, view))
            .unwrap_or_default()
    };
    let key =
        ListKey { campaign: None, period, order, after, limit, revision, at_secs: now_ms / 1000 };
    Ok(app.sale_lists.get_or_render(key, render))
}

/// As JSON, with its public sales in rounds. Its counts are up to a second old.
pub async fn public_campaign(
    app: &App,
    id: CampaignId,
    with_rounds: bool,
) -> Result<Arc<SharedBody>> {
    let campaign = match app.campaigns.get(&id) {
        Some(known) => known,
        None => {
            let found = match app.order_client.campaign(id).await {
                Err(CallError::Unavailable(error)) => return Err(error.into()),
                found => found.ok(),
            };
            app.campaigns.insert(id, found.clone());
            found
        }
    };
    let (campaign, revision, now_ms) =
        (campaign.ok_or(Refusal::not_found("campaign"))?, app.sales.revision()?, clock::now_ms());
    let render = || {
        let mut snapshots: Vec<_> =
            app.sales.all().unwrap_or_default().iter().map(|sale| sale.snapshot()).collect();
        snapshots.retain(|it| {
            with_rounds && it.terms().campaign_id == Some(id) && is_public(it, now_ms)
        });
        snapshots.sort_by_key(|it| (it.terms().starts_at_ms, it.sale.id));
        let rounds =
            Round::all_of(snapshots.iter().map(|it| SaleView::for_buyers(it, now_ms)).collect());
        serde_json::to_vec(&PublicCampaign { campaign: campaign.into(), rounds })
            .unwrap_or_default()
    };
    let key = ListKey {
        campaign: Some(id),
        period: None,
        order: SaleOrder::Latest,
        after: None,
        limit: usize::from(with_rounds),
        revision,
        at_secs: now_ms / 1000,
    };
    Ok(app.sale_lists.get_or_render(key, render))
}

fn is_public(snapshot: &SaleSnapshot, now_ms: i64) -> bool {
    let terms = snapshot.terms();
    terms.visibility == Visibility::Public
        && terms.rehearsal.is_none()
        && now_ms < snapshot.sale.current_until_ms
}
