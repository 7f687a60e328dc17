//! What anybody may read, served from memory.

use axum::{Json, extract::State, http::HeaderMap, response::Response};
use seckill_api::{Id, Page, PublicCampaign, SaleOrder, SalePeriod, SaleView, ServerTime, Time};
use seckill_platform::clock;
use serde::Deserialize;
use utoipa::IntoParams;

use super::{
    AppState,
    caching::Caching,
    extract::CampaignInPath,
    extract::SaleInPath,
    extract::{Paging, Params, VisibleSale},
    problem::Answer,
};
use crate::{app::browse, app::find_sale, sale::Rendered};

const JSON: &str = "application/json";

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Filter {
    #[param(inline)]
    state: Option<SalePeriod>,
    #[param(inline)]
    order: Option<SaleOrder>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CampaignParts {
    /// False leaves `rounds` empty.
    rounds: Option<bool>,
}

/// The server's clock, by which sales open.
#[utoipa::path(get, path = "/api/v1/time", tag = "catalog", responses((status = 200, body = ServerTime)))]
pub async fn time() -> Json<ServerTime> {
    let unix_ms = clock::now_ms();
    Json(ServerTime { now: Time(unix_ms), unix_ms })
}

/// Public sales, until a week after their end or last change.
#[utoipa::path(
    get, path = "/api/v1/sales", tag = "catalog", params(Filter, Paging),
    responses((status = 200, body = Page<SaleView>), (status = 304, description = "The ETag still matches.")),
)]
pub async fn list_sales(
    State(app): AppState,
    Params(Filter { state, order }): Params<Filter>,
    Params(paging): Params<Paging>,
    headers: HeaderMap,
) -> Answer<Response> {
    let page = browse::public_sales(
        &app,
        state,
        order.unwrap_or_default(),
        paging.after(),
        paging.limit()?,
    )
    .await?;
    Ok(page.respond(JSON, Caching::OneSecond, &headers))
}

/// One sale.
#[utoipa::path(
    get, path = "/api/v1/sales/{sale}", tag = "catalog", params(("sale" = Id, Path)),
    responses((status = 200, body = SaleView), (status = 304, description = "The ETag still matches.")),
)]
pub async fn get_sale(VisibleSale(sale): VisibleSale, headers: HeaderMap) -> Response {
    let (snapshot, now_ms) = (sale.snapshot(), clock::now_ms());
    let render = || {
        let view = SaleView::for_buyers(&snapshot, now_ms);
        Rendered::new(serde_json::to_vec(&view).unwrap_or_default().into())
    };
    snapshot.rendered(now_ms, render).respond(JSON, Caching::OneSecond, &headers)
}

/// A campaign, with its public sales in rounds.
#[utoipa::path(
    get, path = "/api/v1/campaigns/{campaign}", tag = "catalog",
    params(("campaign" = Id, Path), CampaignParts),
    responses((status = 200, body = PublicCampaign)),
)]
pub async fn get_campaign(
    State(app): AppState,
    CampaignInPath(id): CampaignInPath,
    Params(CampaignParts { rounds }): Params<CampaignParts>,
    headers: HeaderMap,
) -> Answer<Response> {
    Ok(browse::public_campaign(&app, id, rounds != Some(false)).await?.respond(
        JSON,
        Caching::OneSecond,
        &headers,
    ))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PreviewKey {
    /// From the link to the preview.
    pub key: String,
}

/// One sale, even a draft, for whoever has the link to its preview.
#[utoipa::path(
    get, path = "/api/v1/sales/{sale}/preview", tag = "catalog",
    params(("sale" = Id, Path), PreviewKey),
    responses((status = 200, body = SaleView)),
)]
pub async fn get_preview(
    State(app): AppState,
    SaleInPath(id): SaleInPath,
    Params(link): Params<PreviewKey>,
) -> Answer<Json<SaleView>> {
    let sale = find_sale::previewed(&app, id, &link.key).await?;
    Ok(Json(SaleView::for_buyers(&sale.snapshot(), clock::now_ms())))
}
