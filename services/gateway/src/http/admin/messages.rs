//! Mails to many of a sale's people.

use axum::{Json, extract::State, http::StatusCode};
use seckill_api::{Id, MessageView, Messages, NewMessage};

use crate::{
    app::admin::messages,
    http::{
        extract::{AnySale, AppState, Body, Operator},
        problem::Answer,
    },
};

/// Write to a sale's buyers, its waiting list, its entrants or those who want a reminder.
///
/// It goes out even if the sale's `send_mail` is off.
#[utoipa::path(
    post, path = "/api/v1/admin/sales/{sale}/messages", tag = "operators: orders", security(("operator" = [])),
    params(("sale" = Id, Path)), request_body = NewMessage,
    responses((status = 202, body = MessageView), (status = 200, body = MessageView, description = "Of a `dry_run`.")),
)]
pub async fn send_message(
    State(app): AppState,
    Operator(by): Operator,
    AnySale(sale): AnySale,
    Body(new): Body<NewMessage>,
) -> Answer<(StatusCode, Json<MessageView>)> {
    let status = if new.dry_run { StatusCode::OK } else { StatusCode::ACCEPTED };
    Ok((status, Json(messages::send(&app, by, &sale, new).await?)))
}

/// A sale's messages, its reminder and its call-off, each with how far it has come. Newest first.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/messages", tag = "operators: orders", security(("operator" = [])),
    params(("sale" = Id, Path)),
    responses((status = 200, body = Messages)),
)]
pub async fn list_messages(
    State(app): AppState,
    _: Operator,
    AnySale(sale): AnySale,
) -> Answer<Json<Messages>> {
    Ok(Json(Messages { items: messages::list(&app, &sale).await? }))
}
