use axum::{Json, extract::State, http::StatusCode};
use seckill_api::{Id, Import, Imported, NewSale, SaleView};
use seckill_domain::SaleSnapshot;
use seckill_platform::clock;
use serde::Deserialize;
use utoipa::IntoParams;

use super::sales::live_view;
use crate::{
    app::admin::new_sales,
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
    Ok(imported(&new_sales::import(&app, operator, import).await?))
}

fn imported(sales: &[SaleSnapshot]) -> Json<Imported> {
    let items = sales.iter().map(|sale| SaleView::for_operators(sale, 0, clock::now_ms()));
    Json(Imported { items: items.collect() })
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SheetOptions {
    /// Check the sales and show them, and keep nothing.
    dry_run: Option<bool>,
    campaign_id: Option<Id>,
    /// The zone of rows that name none.
    tz: Option<String>,
    /// The currency of rows that name none.
    currency: Option<String>,
    /// `dmy`, `mdy` or `ymd`.
    date_order: Option<String>,
    /// `point` or `comma`.
    decimal_mark: Option<String>,
    encoding: Option<String>,
    /// The headings of columns to leave unread, one on each line.
    ignore_column: Option<String>,
}

/// Create the sales in a spreadsheet of up to 4 MiB, all or nothing. A 422 names each cell that is wrong.
#[utoipa::path(
    post, path = "/api/v1/admin/sales/import-file", tag = "operators: catalog", security(("operator" = [])),
    params(SheetOptions), request_body(content = String, content_type = "text/csv"),
    responses((status = 200, body = Imported)),
)]
pub async fn import_sales_from_file(
    State(app): AppState,
    Operator(operator): Operator,
    Params(given): Params<SheetOptions>,
    RawBody(file): RawBody,
) -> Answer<Json<Imported>> {
    let options = [
        ("tz", &given.tz),
        ("currency", &given.currency),
        ("date_order", &given.date_order),
        ("decimal_mark", &given.decimal_mark),
        ("encoding", &given.encoding),
        ("ignore_column", &given.ignore_column),
    ];
    let mut pairs = Vec::new();
    for (name, text) in options {
        pairs.extend(text.iter().flat_map(|text| text.lines()).map(|line| (name, line)));
    }
    let dry_run = given.dry_run == Some(true);
    Ok(imported(
        &new_sales::import_file(&app, operator, file, pairs, given.campaign_id, dry_run).await?,
    ))
}
