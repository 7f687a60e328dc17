use axum::{Json, extract::State, http::StatusCode};
use seckill_proto::{CreateItemRequest, GetItemRequest, Item, ListItemsRequest, UpdateItemRequest};
use serde::Deserialize;
use utoipa::ToSchema;

use super::nullable;
use crate::http::{
    AppState,
    extract::{Body, ItemId, Operator, Paging, Params},
    problem::Answer,
    views::{Id, ItemView, Page},
};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewItem {
    name: String,
    description: Option<String>,
    image_url: Option<String>,
}

impl From<NewItem> for Item {
    fn from(NewItem { name, description, image_url }: NewItem) -> Self {
        Self { id: 0, name, description: description.unwrap_or_default(), image_url }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ItemPatch {
    name: Option<String>,
    description: Option<String>,
    /// Null removes it.
    #[serde(default, deserialize_with = "nullable")]
    image_url: Option<Option<String>>,
}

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
    let item = app
        .upstream
        .catalog()
        .create_item(CreateItemRequest { operator, item: Some(item.into()) })
        .await?;
    Ok((StatusCode::CREATED, Json(item.into_inner().into())))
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
    let request = ListItemsRequest { limit: limit as i64 + 1, after_id: paging.after() };
    let items = app.upstream.catalog().list_items(request).await?.into_inner().items;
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
    ItemId(id): ItemId,
) -> Answer<Json<ItemView>> {
    Ok(Json(app.upstream.catalog().get_item(GetItemRequest { id }).await?.into_inner().into()))
}

/// Edit an item. Its sales show the change within a second.
#[utoipa::path(
    patch, path = "/api/v1/admin/items/{item}", tag = "operators: catalog", security(("operator" = [])),
    params(("item" = Id, Path)), request_body = ItemPatch, responses((status = 200, body = ItemView)),
)]
pub async fn edit_item(
    State(app): AppState,
    Operator(operator): Operator,
    ItemId(id): ItemId,
    Body(ItemPatch { name, description, image_url }): Body<ItemPatch>,
) -> Answer<Json<ItemView>> {
    let request = UpdateItemRequest {
        operator,
        id,
        name,
        description,
        image_url: image_url.map(Option::unwrap_or_default),
    };
    Ok(Json(app.upstream.catalog().update_item(request).await?.into_inner().into()))
}
