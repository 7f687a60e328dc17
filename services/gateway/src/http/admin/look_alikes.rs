//! Buyers in one sale who may be one person.

use axum::{Json, extract::State};
use seckill_api::{Expelled, Expulsion, Id, LookAlikes};

use crate::{
    app::admin::{expel, look_alikes},
    http::{
        extract::{AnySale, AppState, Body, Operator},
        problem::Answer,
    },
};

/// The buyers who share a card, a delivery address, a phone number or a sign-in address.
///
/// It only suggests: families share addresses.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/look-alikes", tag = "operators: orders", security(("operator" = [])),
    params(("sale" = Id, Path)), responses((status = 200, body = LookAlikes)),
)]
pub async fn get_look_alikes(
    State(app): AppState,
    _: Operator,
    AnySale(sale): AnySale,
) -> Answer<Json<LookAlikes>> {
    Ok(Json(look_alikes::report(&app, sale.id()).await?))
}

/// Block buyers, cancel or refund their orders in this sale, and withdraw their entries.
///
/// A fulfilled order stays. Safe to send again.
#[utoipa::path(
    post, path = "/api/v1/admin/sales/{sale}/cancel-and-block", tag = "operators: orders", security(("operator" = [])),
    params(("sale" = Id, Path)), request_body = Expulsion, responses((status = 200, body = Expelled)),
)]
pub async fn cancel_and_block(
    State(app): AppState,
    Operator(operator): Operator,
    AnySale(sale): AnySale,
    Body(whom): Body<Expulsion>,
) -> Answer<Json<Expelled>> {
    Ok(Json(expel::expel(&app, operator, &sale, whom).await?))
}
