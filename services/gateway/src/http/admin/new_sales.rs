use axum::{Json, extract::State, http::StatusCode};
use seckill_api::{Import, Imported, NewSale, SaleView};
use seckill_platform::clock;

use super::sales::live_view;
use crate::{
    app::admin::new_sales,
    http::{
        extract::{AppState, Body, Operator},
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
    let sales = new_sales::import(&app, operator, import).await?;
    let items = sales.iter().map(|sale| SaleView::for_operators(sale, 0, clock::now_ms()));
    Ok(Json(Imported { items: items.collect() }))
}
