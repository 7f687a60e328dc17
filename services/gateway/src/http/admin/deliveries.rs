use axum::{Json, extract::State};
use seckill_api::{Changed, DeliveryCounts, DeliveryView, Id, Page, ResendAll};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    app::admin::deliveries::{self, DeliveryFilter},
    http::{
        extract::{AnySale, AppState, Body, DeliveryInPath, Operator, Paging, Params},
        problem::Answer,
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

/// Mails and webhooks, newest first.
#[utoipa::path(
    get, path = "/api/v1/admin/deliveries", tag = "operators: records", security(("operator" = [])),
    params(Filter, Paging),
    responses((status = 200, body = Page<DeliveryView>), (status = 409, description = "`not_configured`")),
)]
pub async fn list_deliveries(
    State(app): AppState,
    _: Operator,
    Params(Filter { sale_id, order_id, state }): Params<Filter>,
    Params(paging): Params<Paging>,
) -> Answer<Json<Page<DeliveryView>>> {
    let limit = paging.limit()?;
    let filter =
        DeliveryFilter::new(sale_id.map(Into::into), order_id.map(Into::into), state.as_deref())?;
    let found = deliveries::list(&app, filter, paging.after().map(|Id(id)| id), limit + 1).await?;
    Ok(Json(Page::of(found, limit, |delivery| delivery.id, |delivery| delivery)))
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
    AnySale(sale): AnySale,
) -> Answer<Json<DeliveryCounts>> {
    Ok(Json(DeliveryCounts { items: deliveries::count(&app, sale.id()).await? }))
}

/// Send a mail or a webhook again, under the same id.
#[utoipa::path(
    post, path = "/api/v1/admin/deliveries/{delivery}/resend", tag = "operators: records", security(("operator" = [])),
    params(("delivery" = Id, Path)),
    responses((status = 200, body = DeliveryView), (status = 409, description = "`not_configured`")),
)]
pub async fn resend(
    State(app): AppState,
    Operator(operator): Operator,
    DeliveryInPath(id): DeliveryInPath,
) -> Answer<Json<DeliveryView>> {
    Ok(Json(deliveries::resend(&app, operator, id.0).await?))
}

/// Send all mails and webhooks in one state again, under the same ids.
#[utoipa::path(
    post, path = "/api/v1/admin/deliveries/resend", tag = "operators: records", security(("operator" = [])),
    request_body = ResendAll,
    responses((status = 200, body = Changed), (status = 409, description = "`not_configured`")),
)]
pub async fn resend_all(
    State(app): AppState,
    Operator(operator): Operator,
    Body(asked): Body<ResendAll>,
) -> Answer<Json<Changed>> {
    Ok(Json(Changed {
        changed: deliveries::resend_all(&app, operator, asked).await?,
        refused: None,
    }))
}
