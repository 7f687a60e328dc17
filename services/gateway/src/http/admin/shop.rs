//! The shop as a whole.

use axum::{Json, extract::State};
use seckill_api::{Overview, ProfileView, ShopView, Time};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    app::admin::shop,
    http::{
        extract::{AppState, Body, Operator, Params},
        problem::Answer,
    },
};

/// The shop's name, look and imprint.
#[utoipa::path(
    get, path = "/api/v1/admin/shop", tag = "operators: catalog", security(("operator" = [])),
    responses((status = 200, body = ShopView)),
)]
pub async fn get_shop(State(app): AppState, _: Operator) -> Answer<Json<ShopView>> {
    app.shop.refresh().await?;
    Ok(Json(shop::view(&app)))
}

/// Change them. Pages and mails show it within a few seconds.
#[utoipa::path(
    patch, path = "/api/v1/admin/shop", tag = "operators: catalog", security(("operator" = [])),
    request_body = ProfileView,
    responses((status = 200, body = ShopView), (status = 409, description = "`set_by_setting`")),
)]
pub async fn edit_shop(
    State(app): AppState,
    Operator(operator): Operator,
    Body(change): Body<ProfileView>,
) -> Answer<Json<ShopView>> {
    app.shop.change(operator, change.into()).await?;
    Ok(Json(shop::view(&app)))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Today {
    /// When today began. By default, at midnight in UTC.
    day_start: Option<Time>,
}

/// Revenue and units sold, and the orders that need something. It reads through the recent sales' orders.
#[utoipa::path(
    get, path = "/api/v1/admin/overview", tag = "operators: records", security(("operator" = [])),
    params(Today), responses((status = 200, body = Overview)),
)]
pub async fn get_overview(
    State(app): AppState,
    _: Operator,
    Params(Today { day_start }): Params<Today>,
) -> Answer<Json<Overview>> {
    Ok(Json(shop::overview(&app, day_start).await?))
}
