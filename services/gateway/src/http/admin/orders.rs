//! Finding orders.

use axum::{Json, extract::State};
use seckill_proto::{FindOrdersRequest, GetHistoryRequest, HistoryEntry, Named, OrderStatus};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::http::{
    App, AppState,
    extract::{AnySale, Operator, OrderId, Paging, Params, named},
    problem::Answer,
    views::{Id, OperatorOrderView, Page, Time},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Filter {
    /// A whole order id, buyer, address or payment id.
    q: Option<String>,
    status: Option<String>,
    /// Only orders for which money is owed back.
    refund_due: Option<bool>,
}

#[derive(Serialize, ToSchema)]
pub struct OrderWithHistory {
    #[serde(flatten)]
    order: OperatorOrderView,
    history: Vec<HistoryView>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = HistoryEntry)]
pub struct HistoryView {
    version: i64,
    at: Time,
    action: String,
    /// After the action.
    status: &'static str,
    /// `buyer`, `checkout`, `sandbox`, `system` or `operator:NAME`.
    actor: String,
}

async fn find(
    app: &App,
    sale_id: Option<i64>,
    filter: Filter,
    paging: Paging,
) -> Answer<Json<Page<OperatorOrderView>>> {
    let limit = paging.limit()?;
    let request = FindOrdersRequest {
        sale_id,
        limit: limit as i64 + 1,
        after_id: paging.after(),
        // Whoever asks for one order by its id may be about to change it.
        may_lag: filter.q.as_deref().and_then(Id::parse).is_none(),
        search: filter.q.filter(|text| !text.is_empty()),
        status: named::<OrderStatus>("status", filter.status)?.map(Into::into),
        only_refund_due: filter.refund_due == Some(true),
    };
    let orders = app.upstream.for_scans().orders().find_orders(request).await?.into_inner().orders;
    Ok(Json(Page::of(orders, limit, |order| order.id, OperatorOrderView::from)))
}

/// Search the orders of all sales, oldest first.
#[utoipa::path(
    get, path = "/api/v1/admin/orders", tag = "operators: orders", security(("operator" = [])),
    params(Filter, Paging), responses((status = 200, body = Page<OperatorOrderView>)),
)]
pub async fn search_orders(
    State(app): AppState,
    _: Operator,
    Params(filter): Params<Filter>,
    Params(paging): Params<Paging>,
) -> Answer<Json<Page<OperatorOrderView>>> {
    find(&app, None, filter, paging).await
}

/// A sale's committed orders, oldest first.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/orders", tag = "operators: orders", security(("operator" = [])),
    params(("sale" = Id, Path), Filter, Paging), responses((status = 200, body = Page<OperatorOrderView>)),
)]
pub async fn list_sale_orders(
    State(app): AppState,
    _: Operator,
    AnySale(desk): AnySale,
    Params(filter): Params<Filter>,
    Params(paging): Params<Paging>,
) -> Answer<Json<Page<OperatorOrderView>>> {
    find(&app, Some(desk.sale_id()), filter, paging).await
}

/// One order, with its history.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/orders/{order}", tag = "operators: orders", security(("operator" = [])),
    params(("sale" = Id, Path), ("order" = Id, Path)), responses((status = 200, body = OrderWithHistory)),
)]
pub async fn get_order_history(
    State(app): AppState,
    _: Operator,
    AnySale(desk): AnySale,
    OrderId(order_id): OrderId,
) -> Answer<Json<OrderWithHistory>> {
    let request = GetHistoryRequest { sale_id: desk.sale_id(), order_id };
    let found = app.upstream.orders().get_history(request).await?.into_inner();
    let view = |entry: HistoryEntry| HistoryView {
        version: entry.version,
        at: Time(entry.at_ms),
        status: entry.status().name(),
        action: entry.action,
        actor: entry.actor,
    };
    let history = found.entries.into_iter().map(view).collect();
    Ok(Json(OrderWithHistory { order: found.order.unwrap_or_default().into(), history }))
}
