//! The health of each part of the system, as this gateway finds it.

use std::time::Duration;

use seckill_api::{
    Health, Part,
    PartState::{self, Degraded, Down, Unknown, Up},
};

use crate::app::state::App;

/// Above the wait for a connection to the database, so that its failure is told from the service's.
const PATIENCE: Duration = Duration::from_secs(4);

pub async fn check(app: &App) -> Health {
    let (core, redis, rabbitmq, notification) =
        tokio::join!(order_service(app), redis(app), rabbitmq(app), notification_service(app));
    Health { parts: core.into_iter().chain(redis).chain(rabbitmq).chain([notification]).collect() }
}

fn part(name: &'static str, (state, detail): (PartState, &str)) -> Part {
    Part { name: name.into(), state, detail: detail.to_owned() }
}

async fn order_service(app: &App) -> [Part; 3] {
    let (service, database, gateways) =
        match app.order_client.within(PATIENCE).running_gateways().await {
            Ok(Some(gateways)) => ((Up, ""), (Up, ""), format!("{gateways} running")),
            Ok(None) => ((Up, ""), (Down, "purchases wait in the backlog"), String::new()),
            Err(_) => ((Down, "purchases wait in the backlog"), (Unknown, ""), String::new()),
        };
    [part("Gateways", (Up, &gateways)), part("Order service", service), part("Database", database)]
}

async fn redis(app: &App) -> Option<Part> {
    let is_up = app.redis.as_ref()?.is_up().await;
    Some(part("Redis", if is_up { (Up, "") } else { (Down, "its sales are stopped") }))
}

async fn rabbitmq(app: &App) -> Option<Part> {
    let state = match tokio::time::timeout(PATIENCE, app.broker.as_ref()?.health()).await {
        Ok(Ok(health)) if health.has_alarm => (Degraded, "it has a memory or disk alarm"),
        Ok(Ok(health)) if health.dead_letters > 0 => (Degraded, "it has dead letters"),
        Ok(Ok(_)) => (Up, ""),
        _ => (Down, "selling goes on, and commits are slower"),
    };
    Some(part("RabbitMQ", state))
}

async fn notification_service(app: &App) -> Part {
    let state = match &app.notification_client {
        None => (Unknown, "SECKILL_NOTIFICATION_URL is not set"),
        Some(client) if client.answers_within(PATIENCE).await => (Up, ""),
        Some(_) => (Down, "mails and webhooks wait"),
    };
    part("Notification service", state)
}
