//! A buyer's codes, as pictures to be scanned.

use axum::Json;
use base64::{Engine, engine::general_purpose::STANDARD};
use qrcode::{QrCode, render::svg};
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    extract::{AnySale, OrderId},
    problem::{Answer, Problem},
    views::{CodeView, Id},
};
use crate::identity::SignedIn;

#[derive(Serialize, ToSchema)]
pub struct PicturedCodes {
    items: Vec<PicturedCode>,
}

#[derive(Serialize, ToSchema)]
pub struct PicturedCode {
    #[serde(flatten)]
    code: CodeView,
    /// A `data:` address of the QR code, in SVG. It holds the code and nothing else.
    qr: String,
}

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
    AnySale(desk): AnySale,
    OrderId(order_id): OrderId,
) -> Answer<Json<PicturedCodes>> {
    let order = desk.committed_order(order_id, Some(&who.holder)).await?;
    let codes = order.ok_or_else(|| Problem::not_found("order"))?.codes.into_iter();
    let items = codes.map(|code| PicturedCode { qr: qr_picture(&code.text), code: code.into() });
    Ok(Json(PicturedCodes { items: items.collect() }))
}
