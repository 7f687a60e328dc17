//! A mail before a sale starts.

use axum::Json;
use seckill_api::{Id, Reminder};

use super::{extract::VisibleSale, problem::Answer};
use crate::app::{identity::SignedIn, reminder};

/// Ask for an e-mail before the sale starts.
#[utoipa::path(
    put, path = "/api/v1/sales/{sale}/reminder", tag = "orders", security(("buyer" = [])),
    params(("sale" = Id, Path)),
    responses((status = 200, body = Reminder), (status = 409, description = "`started` or `no_email`")),
)]
pub async fn ask_for_reminder(
    who: SignedIn,
    VisibleSale(sale): VisibleSale,
) -> Answer<Json<Reminder>> {
    reminder::ask(&sale, who).await?;
    Ok(Json(Reminder { wanted: true }))
}

/// Take that back.
#[utoipa::path(
    delete, path = "/api/v1/sales/{sale}/reminder", tag = "orders", security(("buyer" = [])),
    params(("sale" = Id, Path)),
    responses((status = 200, body = Reminder)),
)]
pub async fn take_reminder_back(
    who: SignedIn,
    VisibleSale(sale): VisibleSale,
) -> Answer<Json<Reminder>> {
    reminder::take_back(&sale, &who).await?;
    Ok(Json(Reminder { wanted: false }))
}

/// Whether the buyer has asked for one.
#[utoipa::path(
    get, path = "/api/v1/sales/{sale}/reminder", tag = "orders", security(("buyer" = [])),
    params(("sale" = Id, Path)),
    responses((status = 200, body = Reminder)),
)]
pub async fn get_reminder(who: SignedIn, VisibleSale(sale): VisibleSale) -> Answer<Json<Reminder>> {
    Ok(Json(Reminder { wanted: reminder::is_wanted(&sale, &who).await? }))
}
