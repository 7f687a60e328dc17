use axum::{Json, extract::State};
use seckill_platform::grpc::RpcChannel;
use seckill_proto::{
    CountDeliveriesRequest, Delivery, DeliveryCount, DeliveryState, ListDeliveriesRequest, Named,
    ResendRequest, deliveries_client::DeliveriesClient,
};
use serde::{Deserialize, Serialize};
use tonic::{Code, Status};
use utoipa::{IntoParams, ToSchema};

use super::log::record;
use crate::{
    Unavailable,
    http::{
        App, AppState,
        extract::{AnySale, DeliveryId, Operator, Paging, Params, named},
        problem::{Answer, Problem},
        views::{Id, Page, Time},
    },
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Filter {
    sale_id: Option<Id>,
    order_id: Option<Id>,
    /// `pending`, `sent`, `skipped` or `failed`.
    state: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Delivery)]
pub struct DeliveryView {
    id: Id,
    /// `mail` or `webhook`.
    channel: &'static str,
    event: &'static str,
    event_at: Time,
    sale_id: Option<Id>,
    order_id: Option<Id>,
    account_id: Option<String>,
    /// `pending`, `sent`, `skipped` (there was nobody to send it to) or `failed`.
    state: &'static str,
    attempts: i64,
    next_attempt_at: Option<Time>,
    last_error: Option<String>,
}

impl From<Delivery> for DeliveryView {
    fn from(delivery: Delivery) -> Self {
        Self {
            id: Id(delivery.id),
            channel: delivery.channel().name(),
            event: delivery.event().name(),
            state: delivery.state().name(),
            event_at: Time(delivery.event_at_ms),
            sale_id: delivery.sale_id.map(Id),
            order_id: delivery.order_id.map(Id),
            account_id: delivery.account_id,
            attempts: delivery.attempts,
            next_attempt_at: delivery.due_at_ms.map(Time),
            last_error: delivery.last_error,
        }
    }
}

fn client(app: &App) -> Answer<DeliveriesClient<RpcChannel>> {
    let unset = || {
        Problem::conflict(
            "not_configured",
            "the delivery log needs SECKILL_NOTIFICATION_URL on the gateway",
        )
    };
    app.notification_service.clone().map(DeliveriesClient::new).ok_or_else(unset)
}

fn failure(status: Status) -> Problem {
    if status.code() == Code::NotFound {
        return status.into();
    }
    Unavailable { summary: "the notification service cannot answer", ..status.into() }.into()
}

/// Mails and webhooks, newest first.
#[utoipa::path(
    get, path = "/api/v1/admin/deliveries", tag = "operators: records", security(("operator" = [])),
    params(Filter, Paging),
    responses((status = 200, body = Page<DeliveryView>), (status = 409, description = "`not_configured`")),
)]
pub async fn list_deliveries(
    State(app): AppState,
    _: Operator,
    Params(filter): Params<Filter>,
    Params(paging): Params<Paging>,
) -> Answer<Json<Page<DeliveryView>>> {
    let limit = paging.limit()?;
    let request = ListDeliveriesRequest {
        sale_id: filter.sale_id.map(|id| id.0),
        order_id: filter.order_id.map(|id| id.0),
        state: named::<DeliveryState>("state", filter.state)?.map(Into::into),
        limit: limit as i64 + 1,
        after_id: paging.after(),
    };
    let deliveries =
        client(&app)?.list_deliveries(request).await.map_err(failure)?.into_inner().deliveries;
    Ok(Json(Page::of(deliveries, limit, |delivery| delivery.id, DeliveryView::from)))
}

#[derive(Serialize, ToSchema)]
#[schema(as = DeliveryCount)]
pub struct CountView {
    channel: &'static str,
    event: &'static str,
    state: &'static str,
    count: i64,
}

#[derive(Serialize, ToSchema)]
pub struct DeliveryCounts {
    items: Vec<CountView>,
}

/// How many of a sale's mails and webhooks are in each state.
#[utoipa::path(
    get, path = "/api/v1/admin/sales/{sale}/delivery-counts", tag = "operators: records", security(("operator" = [])),
    params(("sale" = Id, Path)),
    responses((status = 200, body = DeliveryCounts), (status = 409, description = "`not_configured`")),
)]
pub async fn count_deliveries(
    State(app): AppState,
    _: Operator,
    AnySale(desk): AnySale,
) -> Answer<Json<DeliveryCounts>> {
    let request = CountDeliveriesRequest { sale_id: desk.sale_id() };
    let counts =
        client(&app)?.count_deliveries(request).await.map_err(failure)?.into_inner().counts;
    let view = |each: DeliveryCount| CountView {
        channel: each.channel().name(),
        event: each.event().name(),
        state: each.state().name(),
        count: each.count,
    };
    Ok(Json(DeliveryCounts { items: counts.into_iter().map(view).collect() }))
}

/// Send a mail or a webhook again, under the same id.
#[utoipa::path(
    post, path = "/api/v1/admin/deliveries/{delivery}/resend", tag = "operators: records", security(("operator" = [])),
    params(("delivery" = Id, Path)),
    responses((status = 200, body = DeliveryView), (status = 409, description = "`not_configured`")),
)]
pub async fn resend(
    State(app): AppState,
    by: Operator,
    DeliveryId(id): DeliveryId,
) -> Answer<Json<DeliveryView>> {
    let mut client = client(&app)?;
    record(&app, by, "delivery.resend", None, format!("delivery {id}")).await?;
    let delivery = client.resend(ResendRequest { id }).await.map_err(failure)?.into_inner();
    Ok(Json(delivery.into()))
}
