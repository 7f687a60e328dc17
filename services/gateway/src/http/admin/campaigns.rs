//! Groups of sales.

use axum::{Json, extract::State, http::StatusCode};
use seckill_api::{CampaignPatch, CampaignView, CampaignWithSales, Id, Move, NewCampaign, Page};
use seckill_domain::SaleChange;

use crate::{
    app::admin::campaigns,
    http::{
        extract::{AppState, Body, CampaignInPath, Operator, Paging, Params},
        problem::Answer,
    },
};

/// Create a campaign. A sale joins it with its `campaign_id`.
#[utoipa::path(
    post, path = "/api/v1/admin/campaigns", tag = "operators: catalog", security(("operator" = [])),
    request_body = NewCampaign,
    responses((status = 201, body = CampaignView)),
)]
pub async fn create_campaign(
    State(app): AppState,
    Operator(by): Operator,
    Body(new): Body<NewCampaign>,
) -> Answer<(StatusCode, Json<CampaignView>)> {
    Ok((StatusCode::CREATED, Json(campaigns::create(&app, by, new).await?.into())))
}

/// All campaigns, by name.
#[utoipa::path(
    get, path = "/api/v1/admin/campaigns", tag = "operators: catalog", security(("operator" = [])),
    params(Paging),
    responses((status = 200, body = Page<CampaignView>)),
)]
pub async fn list_campaigns(
    State(app): AppState,
    _: Operator,
    Params(paging): Params<Paging>,
) -> Answer<Json<Page<CampaignView>>> {
    let limit = paging.limit()?;
    let found = campaigns::list(&app, paging.after(), limit + 1).await?;
    Ok(Json(Page::of(found, limit, |campaign| campaign.id, Into::into)))
}

/// A campaign with all its sales, and their sums.
#[utoipa::path(
    get, path = "/api/v1/admin/campaigns/{campaign}", tag = "operators: catalog", security(("operator" = [])),
    params(("campaign" = Id, Path)),
    responses((status = 200, body = CampaignWithSales)),
)]
pub async fn get_any_campaign(
    State(app): AppState,
    _: Operator,
    CampaignInPath(id): CampaignInPath,
) -> Answer<Json<CampaignWithSales>> {
    Ok(Json(campaigns::with_sales(&app, id).await?))
}

/// Edit a campaign.
#[utoipa::path(
    patch, path = "/api/v1/admin/campaigns/{campaign}", tag = "operators: catalog", security(("operator" = [])),
    params(("campaign" = Id, Path)), request_body = CampaignPatch,
    responses((status = 200, body = CampaignView)),
)]
pub async fn edit_campaign(
    State(app): AppState,
    Operator(by): Operator,
    CampaignInPath(id): CampaignInPath,
    Body(patch): Body<CampaignPatch>,
) -> Answer<Json<CampaignView>> {
    Ok(Json(campaigns::edit(&app, by, id, patch).await?.into()))
}

/// Move all of a campaign's sales that have not begun, with their presales.
#[utoipa::path(
    post, path = "/api/v1/admin/campaigns/{campaign}/move", tag = "operators: catalog", security(("operator" = [])),
    params(("campaign" = Id, Path)), request_body = Move,
    responses((status = 200, body = CampaignWithSales), (status = 409, description = "`started`, or `partly_moved`")),
)]
pub async fn move_campaign(
    State(app): AppState,
    Operator(by): Operator,
    CampaignInPath(id): CampaignInPath,
    Body(to): Body<Move>,
) -> Answer<Json<CampaignWithSales>> {
    campaigns::move_to(&app, by, id, to.starts_at.0).await?;
    Ok(Json(campaigns::with_sales(&app, id).await?))
}

macro_rules! switch {
    ($(#[doc = $doc:literal] $name:ident, $path:literal, $change:expr;)+) => {$(
        #[doc = $doc]
        #[utoipa::path(
            post, path = $path, tag = "operators: catalog", security(("operator" = [])),
            params(("campaign" = Id, Path)), responses((status = 200, body = CampaignWithSales)),
        )]
        pub async fn $name(State(app): AppState, Operator(by): Operator, CampaignInPath(id): CampaignInPath) -> Answer<Json<CampaignWithSales>> {
            campaigns::change_all(&app, by, id, $change).await?;
            Ok(Json(campaigns::with_sales(&app, id).await?))
        }
    )+};
}

switch! {
    #[doc = "Pause all of a campaign's sales. If it is cut short, send it again."]
    pause_campaign, "/api/v1/admin/campaigns/{campaign}/pause", SaleChange::SetPaused(true);
    #[doc = "Resume all of a campaign's sales."]
    resume_campaign, "/api/v1/admin/campaigns/{campaign}/resume", SaleChange::SetPaused(false);
    #[doc = "End all of a campaign's sales now, also those that have not begun."]
    end_campaign, "/api/v1/admin/campaigns/{campaign}/end", SaleChange::EndNow;
}
