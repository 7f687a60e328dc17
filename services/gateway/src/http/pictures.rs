//! Pictures of items.

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, HeaderValue, StatusCode, header},
    response::Response,
};
use seckill_api::Uploaded;

use super::{
    caching::Caching,
    extract::{AppState, Operator, PictureInPath, RawBody},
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
    Ok((StatusCode::CREATED, Json(Uploaded { url: format!("/pictures/{name}") })))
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
