//! Tracking numbers from a spreadsheet.

use axum::{Json, extract::State};
use seckill_api::{Id, ShipmentsRead};
use serde::Deserialize;
use utoipa::IntoParams;

use super::upload::Reading;
use crate::{
    app::admin::shipments,
    http::{
        extract::{AnySale, AppState, Operator, Params, RawBody},
        problem::Answer,
    },
};

#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct Options {
    /// For the rows that name none.
    carrier: String,
}

/// Fulfil the orders in a spreadsheet, and tell their buyers.
///
/// It needs the columns `order_id` and `tracking_number`, and may have `carrier` and `tracking_url`. Nothing is
/// changed unless every row is right. It is safe to send again.
#[utoipa::path(
    post, path = "/api/v1/admin/sales/{sale}/shipments", tag = "operators: orders", security(("operator" = [])),
    params(("sale" = Id, Path), Options, Reading), request_body(content = String, content_type = "text/csv"),
    responses((status = 200, body = ShipmentsRead)),
)]
pub async fn upload_shipments(
    State(app): AppState,
    Operator(by): Operator,
    AnySale(sale): AnySale,
    Params(options): Params<Options>,
    Params(reading): Params<Reading>,
    RawBody(file): RawBody,
) -> Answer<Json<ShipmentsRead>> {
    Ok(Json(shipments::fulfil(&app, by, &sale, reading.of(file), options.carrier).await?))
}
