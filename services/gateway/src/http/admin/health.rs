use std::time::Duration;

use axum::{Json, extract::State};
use seckill_proto::{
    CheckHealthRequest, ListDeliveriesRequest, deliveries_client::DeliveriesClient,
};
use serde::Serialize;
use utoipa::ToSchema;

use self::PartState::{Degraded, Down, Unknown, Up};
use crate::http::{App, AppState, extract::Operator};

/// Above the wait for a connection to the database, so that its failure is told from the service's.
const PATIENCE: Duration = Duration::from_secs(4);

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PartState {
    Up,
    Degraded,
    Down,
    Unknown,
}

#[derive(Serialize, ToSchema)]
pub struct Part {
    #[schema(example = "Redis")]
    name: &'static str,
    state: PartState,
    detail: String,
}

#[derive(Serialize, ToSchema)]
pub struct Health {
    parts: Vec<Part>,
}

fn part(name: &'static str, (state, detail): (PartState, &str)) -> Part {
    Part { name, state, detail: detail.to_owned() }
}

async fn order_service(app: &App) -> [Part; 3] {
    let answer = app.upstream.within(PATIENCE).monitor().check_health(CheckHealthRequest {}).await;
    let (service, database, gateways) = match answer.map(|answer| answer.into_inner().gateways) {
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
    let name = "Notification service";
    let Some(link) = &app.notification_service else {
        return part(name, (Unknown, "SECKILL_NOTIFICATION_URL is not set"));
    };
    let request = ListDeliveriesRequest { limit: 1, ..Default::default() };
    let is_up =
        DeliveriesClient::new(link.with_deadline(PATIENCE)).list_deliveries(request).await.is_ok();
    part(name, if is_up { (Up, "") } else { (Down, "mails and webhooks wait") })
}

/// The health of each part, as this gateway finds it.
#[utoipa::path(
    get, path = "/api/v1/admin/health", tag = "operators: records", security(("operator" = [])),
    responses((status = 200, body = Health)),
)]
pub async fn get_health(State(app): AppState, _: Operator) -> Json<Health> {
    let (core, redis, rabbitmq, notification) =
        tokio::join!(order_service(&app), redis(&app), rabbitmq(&app), notification_service(&app));
    Json(Health {
        parts: core.into_iter().chain(redis).chain(rabbitmq).chain([notification]).collect(),
    })
}
