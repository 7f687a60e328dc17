use axum::{Json, extract::State};
use base64::{Engine, engine::general_purpose::STANDARD};
use seckill_platform::amqp::DeadLetter;
use serde::Serialize;
use utoipa::ToSchema;

use super::log::record;
use crate::{
    Unavailable,
    http::{AppState, extract::Operator, problem::Answer, views::Time},
};

#[derive(Serialize, ToSchema)]
#[schema(as = DeadLetter)]
pub struct DeadLetterView {
    /// The queue that it came from.
    queue: String,
    /// `rejected` if it could not be read, or `delivery_limit`.
    reason: String,
    at: Option<Time>,
    bytes: usize,
    /// In base64. A kill message names its buyers.
    body: String,
}

#[derive(Serialize, ToSchema)]
pub struct DeadLetters {
    /// The oldest hundred.
    items: Vec<DeadLetterView>,
    total: u32,
}

#[derive(Serialize, ToSchema)]
pub struct Discarded {
    discarded: u32,
}

fn away(error: anyhow::Error) -> Unavailable {
    Unavailable::new("RabbitMQ cannot answer", error)
}

/// Messages that could not be read. Standalone has no queue, and so none.
#[utoipa::path(
    get, path = "/api/v1/admin/dead-letters", tag = "operators: records", security(("operator" = [])),
    responses((status = 200, body = DeadLetters)),
)]
pub async fn list_dead_letters(State(app): AppState, _: Operator) -> Answer<Json<DeadLetters>> {
    let (letters, total) = match &app.broker {
        Some(broker) => broker.dead_letters().await.map_err(away)?,
        None => Default::default(),
    };
    let view = |DeadLetter { queue, reason, at_ms, body }| DeadLetterView {
        queue,
        reason,
        at: at_ms.map(Time),
        bytes: body.len(),
        body: STANDARD.encode(body),
    };
    Ok(Json(DeadLetters { items: letters.into_iter().map(view).collect(), total }))
}

/// Discard all messages that could not be read.
#[utoipa::path(
    delete, path = "/api/v1/admin/dead-letters", tag = "operators: records", security(("operator" = [])),
    responses((status = 200, body = Discarded)),
)]
pub async fn discard_dead_letters(State(app): AppState, by: Operator) -> Answer<Json<Discarded>> {
    record(&app, by, "dead_letters.discard", None, String::new()).await?;
    let discarded = match &app.broker {
        Some(broker) => broker.discard_dead_letters().await.map_err(away)?,
        None => 0,
    };
    Ok(Json(Discarded { discarded }))
}
