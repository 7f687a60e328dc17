use axum::{Json, extract::State};
use seckill_api::{ActionView, Id, Page};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    app::admin::log,
    http::{
        extract::{AppState, Operator, Paging, Params},
        problem::Answer,
    },
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Filter {
    sale_id: Option<Id>,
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
    let (limit, after_id) = (paging.limit()?, paging.after().map(|Id(id)| id));
    let actions = log::list(&app, filter.sale_id.map(Into::into), after_id, limit + 1).await?;
    Ok(Json(Page::of(actions, limit, |action| action.id, |action| action)))
}
