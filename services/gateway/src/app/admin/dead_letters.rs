//! Queue messages that could not be read. Standalone has no queue, and so none.

use base64::{Engine, engine::general_purpose::STANDARD};
use seckill_api::{DeadLetterView, DeadLetters, Time};
use seckill_platform::amqp::DeadLetter;

use crate::{
    app::{error::Result, state::App},
    backends::Unavailable,
};

fn unavailable(error: anyhow::Error) -> Unavailable {
    Unavailable::new("RabbitMQ cannot answer", error)
}

pub async fn list(app: &App) -> Result<DeadLetters> {
    let (letters, total) = match &app.broker {
        Some(broker) => broker.dead_letters().await.map_err(unavailable)?,
        None => Default::default(),
    };
    let view = |DeadLetter { queue, reason, at_ms, body }| DeadLetterView {
        queue,
        reason,
        at: at_ms.map(Time),
        bytes: body.len(),
        body: STANDARD.encode(body),
    };
    Ok(DeadLetters { items: letters.into_iter().map(view).collect(), total })
}

/// Gives how many there were.
pub async fn discard(app: &App, operator: String) -> Result<u32> {
    app.order_client.record_action(operator, "dead_letters.discard", None, "").await?;
    let Some(broker) = &app.broker else { return Ok(0) };
    Ok(broker.discard_dead_letters().await.map_err(unavailable)?)
}
