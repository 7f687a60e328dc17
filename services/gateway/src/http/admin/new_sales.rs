use axum::{Json, extract::State, http::StatusCode};
use seckill_api::{Id, Import, Imported, NewSale, SaleView};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{sales::live_view, upload::Reading};
use crate::{
    app::admin::{import, new_sales},
    http::{
        extract::{AppState, Body, Operator, Params, RawBody},
        problem::Answer,
    },
};

/// Create a sale. It is on sale at every gateway within a second.
#[utoipa::path(
    post, path = "/api/v1/admin/sales", tag = "operators: catalog", security(("operator" = [])),
    request_body = NewSale,
    responses((status = 201, body = SaleView), (status = 409, description = "`reference_taken`")),
)]
pub async fn create_sale(
    State(app): AppState,
    Operator(operator): Operator,
    Body(sale): Body<NewSale>,
) -> Answer<(StatusCode, Json<SaleView>)> {
    let sale = new_sales::create(&app, operator, sale.try_into()?).await?;
    Ok((StatusCode::CREATED, live_view(&sale)))
}

/// Create many sales, all or nothing. The body may have 4 MiB.
#[utoipa::path(
    post, path = "/api/v1/admin/sales/import", tag = "operators: catalog", security(("operator" = [])),
    request_body = Import,
    responses((status = 200, body = Imported), (status = 409, description = "`reference_taken`")),
)]
pub async fn import_sales(
    State(app): AppState,
    Operator(operator): Operator,
    Body(import): Body<Import>,
) -> Answer<Json<Imported>> {
    Ok(Json(import::import(&app, operator, import).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SheetOptions {
    /// Change the sales that an earlier import has made, where the file differs.
    update: Option<bool>,
    /// The start, the length and the stock of rows that name none.
    starts: Option<String>,
    duration: Option<String>,
    stock: Option<String>,
    campaign_id: Option<Id>,
    /// The zone of rows that name none.
    tz: Option<String>,
    /// The currency of rows that name none.
    currency: Option<String>,
    /// `dmy`, `mdy` or `ymd`.
    date_order: Option<String>,
    /// `point` or `comma`.
    decimal_mark: Option<String>,
    /// The headings of columns to leave unread, one on each line.
    ignore_column: Option<String>,
}

/// Create the sales in a CSV, xlsx or ods file of up to 16 MiB, all or nothing. A 422 names each cell that is wrong.
#[utoipa::path(
    post, path = "/api/v1/admin/sales/import-file", tag = "operators: catalog", security(("operator" = [])),
    params(Reading, SheetOptions), request_body(content = String, content_type = "text/csv"),
    responses((status = 200, body = Imported)),
)]
pub async fn import_sales_from_file(
    State(app): AppState,
    Operator(operator): Operator,
    Params(reading): Params<Reading>,
    Params(given): Params<SheetOptions>,
    RawBody(file): RawBody,
) -> Answer<Json<Imported>> {
    let options = [
        ("tz", &given.tz),
        ("currency", &given.currency),
        ("date_order", &given.date_order),
        ("decimal_mark", &given.decimal_mark),
        ("starts", &given.starts),
        ("duration", &given.duration),
        ("stock", &given.stock),
        ("ignore_column", &given.ignore_column),
    ];
    let mut pairs = Vec::new();
    for (name, text) in options {
        pairs.extend(text.iter().flat_map(|text| text.lines()).map(|line| (name, line)));
    }
    let (upload, update) = (reading.of(file), given.update == Some(true));
    Ok(Json(import::import_file(&app, operator, upload, pairs, update, given.campaign_id).await?))
}
