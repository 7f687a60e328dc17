//! What anybody may read, served from memory.

use std::cmp::Reverse;

use axum::{Json, extract::State, http::HeaderMap, response::Response};
use seckill_platform::clock;
use seckill_proto::Visibility;
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    AppState,
    caching::Caching,
    extract::{Paging, Params, VisibleSale},
    problem::{Answer, Problem},
    views::{Id, Page, SaleView, Time},
};
use crate::desk::{Offer, Rendered};

#[derive(Serialize, ToSchema)]
pub struct ServerTime {
    now: Time,
    unix_ms: i64,
}

/// The server's clock, by which sales open.
#[utoipa::path(get, path = "/api/v1/time", tag = "catalog", responses((status = 200, body = ServerTime)))]
pub async fn time() -> Json<ServerTime> {
    let unix_ms = clock::now_ms();
    Json(ServerTime { now: Time(unix_ms), unix_ms })
}

/// Public sales, latest start first, until a week after their end or last change.
#[utoipa::path(
    get, path = "/api/v1/sales", tag = "catalog", params(Paging),
    responses((status = 200, body = Page<SaleView>), (status = 304, description = "The ETag still matches.")),
)]
pub async fn list_sales(
    State(app): AppState,
    Params(paging): Params<Paging>,
    headers: HeaderMap,
) -> Answer<Response> {
    let (limit, now_ms) = (paging.limit()?, clock::now_ms());
    let rank = |offer: &Offer| Reverse((offer.terms.starts_at_ms, offer.sale.id));
    let mut offers: Vec<_> = app.catalog.desks()?.iter().map(|desk| desk.offer()).collect();
    offers.retain(|offer| {
        offer.terms.visibility() == Visibility::Public && now_ms < offer.sale.current_until_ms
    });
    if let Some(after) = paging.after() {
        let last = app.catalog.desk(after).await?;
        let last =
            last.ok_or(Problem::invalid("after: this is not a cursor of this list"))?.offer();
        offers.retain(|offer| rank(offer) > rank(&last));
    }
    offers.sort_unstable_by_key(|offer| rank(offer));
    let view = |offer: std::sync::Arc<Offer>| SaleView::for_buyers(&offer, offer.state(now_ms));
    Ok(cacheable(&render(&Page::of(offers, limit, |offer| offer.sale.id, view)), &headers))
}

/// One sale.
#[utoipa::path(
    get, path = "/api/v1/sales/{sale}", tag = "catalog", params(("sale" = Id, Path)),
    responses((status = 200, body = SaleView), (status = 304, description = "The ETag still matches.")),
)]
pub async fn get_sale(VisibleSale(desk): VisibleSale, headers: HeaderMap) -> Response {
    let offer = desk.offer();
    let rendered =
        offer.rendered(clock::now_ms(), |state| render(&SaleView::for_buyers(&offer, state)));
    cacheable(rendered, &headers)
}

fn render(view: &impl Serialize) -> Rendered {
    Rendered::new(serde_json::to_vec(view).unwrap_or_default().into())
}

fn cacheable(rendered: &Rendered, request: &HeaderMap) -> Response {
    rendered.respond("application/json", Caching::OneSecond, request)
}
