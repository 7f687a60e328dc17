use axum::{Json, extract::State};
use seckill_proto::ListSaleOrdersRequest;

use crate::http::{
    AppState,
    extract::{AnySale, Operator, Paging, Params},
    problem::Answer,
    views::{Id, OperatorOrderView, Page},
};

/// A sale's committed orders, oldest first.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/orders", tag = "operators", security(("operator" = [])),
    params(("sale" = Id, Path), Paging), responses((status = 200, body = Page<OperatorOrderView>)),
)]
pub async fn list_sale_orders(
    State(app): AppState,
    _: Operator,
    AnySale(desk): AnySale,
    Params(paging): Params<Paging>,
) -> Answer<Json<Page<OperatorOrderView>>> {
    let limit = paging.limit()?;
    let request = ListSaleOrdersRequest {
        sale_id: desk.sale_id(),
        limit: limit as i64 + 1,
        after_id: paging.after(),
    };
    let orders = app.upstream.orders().list_sale_orders(request).await?.into_inner().orders;
    Ok(Json(Page::of(orders, limit, |order| order.id, OperatorOrderView::from)))
}
