use axum::{Json, extract::State, http::StatusCode};
use seckill_api::{Id, ItemPatch, ItemView, NewItem, Page};

use crate::{
    app::admin::items,
    http::{
        extract::{AppState, Body, ItemInPath, Operator, Paging, Params},
        problem::Answer,
    },
};

/// Create an item.
#[utoipa::path(
    post, path = "/api/v1/admin/items", tag = "operators: catalog", security(("operator" = [])),
    request_body = NewItem, responses((status = 201, body = ItemView)),
)]
pub async fn create_item(
    State(app): AppState,
    Operator(operator): Operator,
    Body(item): Body<NewItem>,
) -> Answer<(StatusCode, Json<ItemView>)> {
    Ok((StatusCode::CREATED, Json(items::create(&app, operator, item.into()).await?.into())))
}

/// Every item, by name.
#[utoipa::path(
    get, path = "/api/v1/admin/items", tag = "operators: catalog", security(("operator" = [])),
    params(Paging), responses((status = 200, body = Page<ItemView>)),
)]
pub async fn list_items(
    State(app): AppState,
    _: Operator,
    Params(paging): Params<Paging>,
) -> Answer<Json<Page<ItemView>>> {
    let limit = paging.limit()?;
    let items = items::list(&app, paging.after(), limit + 1).await?;
    Ok(Json(Page::of(items, limit, |item| item.id, ItemView::from)))
}

/// One item.
#[utoipa::path(
    get, path = "/api/v1/admin/items/{item}", tag = "operators: catalog", security(("operator" = [])),
    params(("item" = Id, Path)), responses((status = 200, body = ItemView)),
)]
pub async fn get_item(
    State(app): AppState,
    _: Operator,
    ItemInPath(id): ItemInPath,
) -> Answer<Json<ItemView>> {
    Ok(Json(items::get(&app, id).await?.into()))
}

/// Edit an item. Its sales show the change within a second.
#[utoipa::path(
    patch, path = "/api/v1/admin/items/{item}", tag = "operators: catalog", security(("operator" = [])),
    params(("item" = Id, Path)), request_body = ItemPatch, responses((status = 200, body = ItemView)),
)]
pub async fn edit_item(
    State(app): AppState,
    Operator(operator): Operator,
    ItemInPath(id): ItemInPath,
    Body(patch): Body<ItemPatch>,
) -> Answer<Json<ItemView>> {
    Ok(Json(items::edit(&app, operator, id, patch.into()).await?.into()))
}
