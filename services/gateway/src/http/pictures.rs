//! Pictures of items.

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, HeaderValue, StatusCode, header},
    response::Response,
};
use seckill_api::{PictureNames, UnusedPicture, UnusedPictures, Uploaded};

use super::{
    caching::Caching,
    extract::{AppState, Body, Operator, PictureInPath, RawBody},
    problem::Answer,
};
use crate::app::picture;

/// Upload a JPEG, PNG, WebP or GIF, of up to 5 MiB and 8,192 pixels a side. Its content decides what it is.
#[utoipa::path(
    post, path = "/api/v1/admin/pictures", tag = "operators: catalog", security(("operator" = [])),
    request_body(content_type = "application/octet-stream", content = String), responses((status = 201, body = Uploaded)),
)]
pub async fn upload_picture(
    State(app): AppState,
    Operator(operator): Operator,
    RawBody(content): RawBody,
) -> Answer<(StatusCode, Json<Uploaded>)> {
    let name = picture::upload(&app, operator, content.into()).await?;
    Ok((StatusCode::CREATED, Json(Uploaded { url: url_of(&name) })))
}

fn url_of(name: &str) -> String {
    format!("/pictures/{name}")
}

fn list(sizes: impl IntoIterator<Item = (String, i64)>) -> Json<UnusedPictures> {
    let items =
        sizes.into_iter().map(|(name, bytes)| UnusedPicture { url: url_of(&name), name, bytes });
    Json(UnusedPictures { items: items.collect() })
}

/// The first 1,000 pictures that neither an item nor the shop's profile names.
#[utoipa::path(
    get, path = "/api/v1/admin/pictures/unused", tag = "operators: catalog", security(("operator" = [])),
    responses((status = 200, body = UnusedPictures)),
)]
pub async fn list_unused_pictures(
    State(app): AppState,
    _: Operator,
) -> Answer<Json<UnusedPictures>> {
    Ok(list(picture::unused(&app).await?))
}

/// Delete those of these pictures that are unused. The answer lists them.
#[utoipa::path(
    post, path = "/api/v1/admin/pictures/remove", tag = "operators: catalog", security(("operator" = [])),
    request_body = PictureNames, responses((status = 200, body = UnusedPictures)),
)]
pub async fn remove_pictures(
    State(app): AppState,
    Operator(operator): Operator,
    Body(PictureNames { names }): Body<PictureNames>,
) -> Answer<Json<UnusedPictures>> {
    Ok(list(picture::remove(&app, operator, names).await?))
}

pub async fn get_picture(
    State(app): AppState,
    PictureInPath(name): PictureInPath,
    headers: HeaderMap,
) -> Answer<Response> {
    let (picture, content_type) = picture::find(&app, &name).await?;
    let mut response = picture.respond(content_type, Caching::ForEver, &headers);
    response
        .headers_mut()
        .insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    Ok(response)
}
