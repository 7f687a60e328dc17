use axum::{Json, extract::State, http::StatusCode};
use seckill_proto::Item;
use serde::Deserialize;
use utoipa::ToSchema;

use crate::http::{
    AppState,
    extract::{Body, Operator},
    problem::Answer,
    views::ItemView,
};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewItem {
    name: String,
    description: Option<String>,
    image_url: Option<String>,
}

/// Create an item.
#[utoipa::path(
    post, path = "/api/v1/admin/items", tag = "operators", security(("operator" = [])),
    request_body = NewItem, responses((status = 201, body = ItemView)),
)]
pub async fn create_item(
    State(app): AppState,
    _: Operator,
    Body(NewItem { name, description, image_url }): Body<NewItem>,
) -> Answer<(StatusCode, Json<ItemView>)> {
    let item = Item { id: 0, name, description: description.unwrap_or_default(), image_url };
    let item = app.upstream.catalog().create_item(item).await?.into_inner();
    Ok((StatusCode::CREATED, Json(item.into())))
}
