//! Finding orders.

use axum::{Json, extract::State};
use seckill_api::{Id, OperatorOrderView, OrderWithHistory, Page};
use seckill_domain::{OrderStatus, SaleId};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    app::{
        App,
        admin::orders::{self, OrderFilter},
    },
    http::{
        extract::{AnySale, AppState, Operator, OrderInPath, Paging, Params},
        problem::{Answer, Problem},
    },
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Filter {
    /// A whole order id, buyer, e-mail or payment id.
    q: Option<String>,
    /// Parts of the customer's name or e-mail, whatever their capitals and accents. It reads through the orders.
    customer: Option<String>,
    status: Option<String>,
    /// Only orders for which money is owed back.
    refund_due: Option<bool>,
}

async fn find(
    app: &App,
    sale_id: Option<SaleId>,
    filter: Filter,
    paging: Paging,
) -> Answer<Json<Page<OperatorOrderView>>> {
    let limit = paging.limit()?;
    let unknown = || Problem::invalid("status: there is no such status");
    let status = filter.status.map(|name| OrderStatus::from_name(&name).ok_or_else(unknown));
    let filter = OrderFilter {
        sale_id,
        search: filter.q.filter(|text| !text.is_empty()),
        words: filter.customer.filter(|text| !text.trim().is_empty()),
        status: status.transpose()?,
        only_refund_due: filter.refund_due == Some(true),
    };
    Ok(Json(orders::find(app, filter, paging.after(), limit).await?))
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
    AnySale(sale): AnySale,
    Params(filter): Params<Filter>,
    Params(paging): Params<Paging>,
) -> Answer<Json<Page<OperatorOrderView>>> {
    find(&app, Some(sale.id()), filter, paging).await
}

/// One order, with its history.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/orders/{order}", tag = "operators: orders", security(("operator" = [])),
    params(("sale" = Id, Path), ("order" = Id, Path)), responses((status = 200, body = OrderWithHistory)),
)]
pub async fn get_order_history(
    State(app): AppState,
    _: Operator,
    AnySale(sale): AnySale,
    OrderInPath(order_id): OrderInPath,
) -> Answer<Json<OrderWithHistory>> {
    let (order, history) = orders::with_history(&app, sale.id(), order_id).await?;
    let history = history.into_iter().map(Into::into).collect();
    Ok(Json(OrderWithHistory { order: order.into(), history }))
}
