//! What anybody may read, served from memory.

use std::sync::Arc;

use axum::{Json, extract::State, http::HeaderMap, response::Response};
use seckill_api::{Id, Page, SaleView, ServerTime, Time};
use seckill_platform::clock;
use serde::Serialize;

use super::{
    AppState,
    caching::Caching,
    extract::{Paging, Params, VisibleSale},
    problem::Answer,
};
use crate::{
    app::browse,
    sale::{CachedSnapshot, Rendered},
};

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
    let snapshots = browse::public_sales(&app, paging.after(), now_ms).await?;
    let view = |snapshot: Arc<CachedSnapshot>| SaleView::for_buyers(&snapshot, now_ms);
    let page = Page::of(snapshots, limit, |snapshot| snapshot.sale.id, view);
    Ok(cacheable(&render(&page), &headers))
}

/// One sale.
#[utoipa::path(
    get, path = "/api/v1/sales/{sale}", tag = "catalog", params(("sale" = Id, Path)),
    responses((status = 200, body = SaleView), (status = 304, description = "The ETag still matches.")),
)]
pub async fn get_sale(VisibleSale(sale): VisibleSale, headers: HeaderMap) -> Response {
    let (snapshot, now_ms) = (sale.snapshot(), clock::now_ms());
    let rendered = snapshot.rendered(now_ms, || render(&SaleView::for_buyers(&snapshot, now_ms)));
    cacheable(rendered, &headers)
}

fn render(view: &impl Serialize) -> Rendered {
    Rendered::new(serde_json::to_vec(view).unwrap_or_default().into())
}

fn cacheable(rendered: &Rendered, request: &HeaderMap) -> Response {
    rendered.respond("application/json", Caching::OneSecond, request)
}
