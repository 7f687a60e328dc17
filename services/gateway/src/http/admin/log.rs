use axum::{Json, extract::State};
use seckill_proto::{Action, ListActionsRequest};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::http::{
    App, AppState,
    extract::{Operator, Paging, Params},
    problem::Answer,
    views::{Id, Page, Time},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Filter {
    sale_id: Option<Id>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = OperatorAction)]
pub struct ActionView {
    id: Id,
    at: Time,
    operator: String,
    #[schema(example = "order.refund")]
    action: String,
    sale_id: Option<Id>,
    order_id: Option<Id>,
    detail: String,
}

/// For an action that the order service takes no part in.
pub async fn record(
    app: &App,
    Operator(operator): Operator,
    name: &str,
    sale_id: Option<i64>,
    detail: String,
) -> Answer<()> {
    let action = Action { operator, name: name.to_owned(), sale_id, detail, ..Action::default() };
    app.upstream.operators().record_action(action).await?;
    Ok(())
}

/// What operators did, newest first.
#[utoipa::path(
    get, path = "/api/v1/admin/log", tag = "operators: records", security(("operator" = [])),
    params(Filter, Paging), responses((status = 200, body = Page<ActionView>)),
)]
pub async fn list_actions(
    State(app): AppState,
    _: Operator,
    Params(filter): Params<Filter>,
    Params(paging): Params<Paging>,
) -> Answer<Json<Page<ActionView>>> {
    let limit = paging.limit()?;
    let request = ListActionsRequest {
        sale_id: filter.sale_id.map(|id| id.0),
        limit: limit as i64 + 1,
        after_id: paging.after(),
    };
    let actions = app.upstream.operators().list_actions(request).await?.into_inner().actions;
    let view = |action: Action| ActionView {
        id: Id(action.id),
        at: Time(action.at_ms),
        operator: action.operator,
        action: action.name,
        sale_id: action.sale_id.map(Id),
        order_id: action.order_id.map(Id),
        detail: action.detail,
    };
    Ok(Json(Page::of(actions, limit, |action| action.id, view)))
}
