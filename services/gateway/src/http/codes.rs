//! A buyer's codes, as pictures to be scanned.

use axum::{Json, extract::State, response::Redirect};
use base64::{Engine, engine::general_purpose::STANDARD};
use qrcode::{QrCode, render::svg};
use seckill_api::{Id, PicturedCode, PicturedCodes};

use super::{
    extract::{AppState, OrderInPath, OwnSale},
    problem::Answer,
};
use crate::app::{identity::SignedIn, orders};

pub fn qr_picture(code: &str) -> String {
    // Only a text of thousands of bytes could fail.
    let picture =
        QrCode::new(code).map(|qr| qr.render::<svg::Color>().module_dimensions(1, 1).build());
    format!("data:image/svg+xml;base64,{}", STANDARD.encode(picture.unwrap_or_default()))
}

/// An order's codes, each with its QR code.
#[utoipa::path(
    get, path = "/api/v1/sales/{sale}/orders/{order}/codes", tag = "orders", security(("buyer" = [])),
    params(("sale" = Id, Path), ("order" = Id, Path)), responses((status = 200, body = PicturedCodes)),
)]
pub async fn list_codes(
    who: SignedIn,
    OwnSale(sale): OwnSale,
    OrderInPath(order_id): OrderInPath,
) -> Answer<Json<PicturedCodes>> {
    let codes = orders::committed(&sale, who.key, order_id).await?.codes.into_iter();
    let items = codes.map(|code| PicturedCode { qr: qr_picture(&code.text), code: code.into() });
    Ok(Json(PicturedCodes { items: items.collect() }))
}

/// Go to an order's tickets, on a page for printing.
#[utoipa::path(
    get, path = "/api/v1/sales/{sale}/orders/{order}/tickets", tag = "orders", security(("buyer" = [])),
    params(("sale" = Id, Path), ("order" = Id, Path)),
    responses((status = 303, description = "To the page.")),
)]
pub async fn go_to_tickets(
    State(app): AppState,
    who: SignedIn,
    OwnSale(sale): OwnSale,
    OrderInPath(order_id): OrderInPath,
) -> Answer<Redirect> {
    let order = orders::committed(&sale, who.key, order_id).await?;
    Ok(Redirect::to(&app.order_keys.tickets_path(order.sale_id.0, order.id.0)))
}
