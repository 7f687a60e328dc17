use axum::{Json, extract::State};
use seckill_api::{Id, Time, Traffic};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    app::admin::traffic,
    http::{
        extract::{AnySale, AppState, Operator, Params},
        problem::Answer,
    },
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Window {
    /// By default, the window ends now.
    from: Option<Time>,
    #[param(minimum = 1, maximum = 86400, default = 60)]
    secs: Option<i64>,
}

/// A sale's accepted and refused purchases over time, summed over all gateways. They are kept for 30 days.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/traffic", tag = "operators: records", security(("operator" = [])),
    params(("sale" = Id, Path), Window), responses((status = 200, body = Traffic)),
)]
pub async fn get_traffic(
    State(app): AppState,
    _: Operator,
    AnySale(sale): AnySale,
    Params(window): Params<Window>,
) -> Answer<Json<Traffic>> {
    Ok(Json(traffic::read(&app, sale.id(), window.from, window.secs).await?))
}
