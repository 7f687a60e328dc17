//! An order's details, and its receipt.

use axum::{Json, extract::State, response::Redirect};
use seckill_api::{Id, OrderCheckout, OrderDetails, OrderView};
use seckill_domain::billing;

use super::{
    AppState,
    extract::{AnySale, Body, LinkKey, Operator, OrderInPath, OwnSale},
    problem::Answer,
};
use crate::app::{
    orders::{self, Proof},
    payment,
};

/// An order, with what its sale asks and how it can be paid.
#[utoipa::path(
    get, path = "/api/v1/sales/{sale}/orders/{order}/checkout", tag = "payments", security(("buyer" = [])),
    params(("sale" = Id, Path), ("order" = Id, Path), LinkKey), responses((status = 200, body = OrderCheckout)),
)]
pub async fn get_checkout(
    State(app): AppState,
    proof: Proof,
    OwnSale(sale): OwnSale,
    OrderInPath(order_id): OrderInPath,
) -> Answer<Json<OrderCheckout>> {
    let order = orders::own(&app, &sale, order_id, proof).await?;
    let checkout = sale
        .snapshot()
        .rules()
        .checkout
        .clone()
        .map(|terms| billing::terms_for(&order, terms).into());
    Ok(Json(OrderCheckout {
        order: order.into(),
        checkout,
        methods: payment::methods(&app, &sale),
    }))
}

/// Give the address, the answers and the consent that the sale asks for.
///
/// The country sets the price of shipping. They can be corrected until the order is fulfilled.
#[utoipa::path(
    put, path = "/api/v1/sales/{sale}/orders/{order}/checkout", tag = "payments", security(("buyer" = [])),
    params(("sale" = Id, Path), ("order" = Id, Path), LinkKey), request_body = OrderDetails,
    responses(
        (status = 200, body = OrderView),
        (status = 409, description = "`wrong_status`, or `payment_started` if the amount would change"),
        (status = 422, description = "`invalid_request`. Its `detail` starts with the field, such as `address.city: `."),
    ),
)]
pub async fn give_details(
    State(app): AppState,
    proof: Proof,
    OwnSale(sale): OwnSale,
    OrderInPath(order_id): OrderInPath,
    Body(details): Body<OrderDetails>,
) -> Answer<Json<OrderView>> {
    let order = orders::own(&app, &sale, order_id, proof).await?;
    Ok(Json(orders::give_details(&sale, order, details).await?.into()))
}

/// Go to an order's receipt, which is a page for printing.
#[utoipa::path(
    get, path = "/api/v1/sales/{sale}/orders/{order}/receipt", tag = "payments", security(("buyer" = [])),
    params(("sale" = Id, Path), ("order" = Id, Path), LinkKey), responses((status = 303, description = "To the page.")),
)]
pub async fn get_receipt(
    State(app): AppState,
    proof: Proof,
    OwnSale(sale): OwnSale,
    OrderInPath(order_id): OrderInPath,
) -> Answer<Redirect> {
    let order = orders::own(&app, &sale, order_id, proof).await?;
    Ok(Redirect::to(&app.order_keys.receipt_path(order.sale_id.0, order.id.0)))
}

/// Go to any order's receipt.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/orders/{order}/receipt", tag = "operators: orders", security(("operator" = [])),
    params(("sale" = Id, Path), ("order" = Id, Path)), responses((status = 303, description = "To the page.")),
)]
pub async fn get_any_receipt(
    State(app): AppState,
    _: Operator,
    AnySale(sale): AnySale,
    OrderInPath(order_id): OrderInPath,
) -> Redirect {
    Redirect::to(&app.order_keys.receipt_path(sale.id().0, order_id.0))
}
