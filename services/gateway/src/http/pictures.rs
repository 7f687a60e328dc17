//! Pictures of items. They are stored in the database, so that every gateway has them.

use std::time::Duration;

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, HeaderValue, StatusCode, Uri, header},
    response::Response,
};
use imagesize::ImageType;
use moka::sync::Cache;
use seckill_proto::{GetPictureRequest, Picture, StorePictureRequest};
use serde::Serialize;
use tokio::sync::Mutex;
use utoipa::ToSchema;

use super::{
    App, AppState,
    caching::{Caching, Rendered},
    extract::{Operator, RawBody},
    problem::{Answer, Problem},
};
use crate::Unavailable;

const MAX_PICTURE_BYTES: usize = 5 << 20;
/// A small file can claim enough pixels to stall a phone.
const MAX_SIDE_PIXELS: usize = 8_192;
const MAX_CACHED_BYTES: u64 = 64 << 20;
const WAIT_FOR_TURN: Duration = Duration::from_secs(3);
const MAX_MISSING: u64 = 1_000;
const MISSING_FOR: Duration = Duration::from_secs(1);
const NAME_DIGITS: usize = 32;
/// No SVG, which can hold scripts.
const KINDS: [(ImageType, &str, &str); 4] = [
    (ImageType::Jpeg, "jpg", "image/jpeg"),
    (ImageType::Png, "png", "image/png"),
    (ImageType::Webp, "webp", "image/webp"),
    (ImageType::Gif, "gif", "image/gif"),
];

pub struct Pictures {
    cached: Cache<String, Rendered>,
    /// So that a crowd on a page with a wrong address does not keep the others from their turn.
    missing: Cache<String, ()>,
    /// One at a time, so that a crowd costs the database one query.
    fetching: Mutex<()>,
}

impl Default for Pictures {
    fn default() -> Self {
        let cached = Cache::builder()
            .max_capacity(MAX_CACHED_BYTES)
            .weigher(|_, picture: &Rendered| picture.body.len() as u32);
        Self {
            cached: cached.build(),
            missing: Cache::builder().max_capacity(MAX_MISSING).time_to_live(MISSING_FOR).build(),
            fetching: Mutex::default(),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Uploaded {
    /// For an item's `image_url`.
    url: String,
}

/// Upload a JPEG, PNG, WebP or GIF, of up to 5 MiB and 8,192 pixels a side. Its content decides what it is.
#[utoipa::path(
    post, path = "/api/v1/admin/pictures", tag = "operators: catalog", security(("operator" = [])),
    request_body(content_type = "application/octet-stream", content = String), responses((status = 201, body = Uploaded)),
)]
pub async fn upload_picture(
    State(app): AppState,
    Operator(operator): Operator,
    RawBody(content): RawBody<MAX_PICTURE_BYTES>,
) -> Answer<(StatusCode, Json<Uploaded>)> {
    let kind = imagesize::image_type(&content)
        .ok()
        .and_then(|found| KINDS.into_iter().find(|(kind, ..)| *kind == found));
    let ((_, extension, _), size) = kind
        .zip(imagesize::blob_size(&content).ok())
        .ok_or(Problem::invalid("picture: it must be a JPEG, PNG, WebP or GIF"))?;
    if ![size.width, size.height].iter().all(|side| (1..=MAX_SIDE_PIXELS).contains(side)) {
        return Err(Problem::invalid(format!(
            "picture: each side must have from 1 to {MAX_SIDE_PIXELS} pixels"
        )));
    }
    let name = format!("{}.{extension}", &blake3::hash(&content).to_hex()[..NAME_DIGITS]);
    let url = format!("/pictures/{name}");
    let picture = Some(Picture { name, content: content.into() });
    app.upstream.catalog().store_picture(StorePictureRequest { operator, picture }).await?;
    Ok((StatusCode::CREATED, Json(Uploaded { url })))
}

async fn find(app: &App, name: &str) -> Answer<Rendered> {
    let Pictures { cached, missing, fetching } = &app.pictures;
    let known = || {
        cached
            .get(name)
            .map(Ok)
            .or_else(|| missing.get(name).map(|()| Err(Problem::not_found("picture"))))
    };
    if let Some(answer) = known() {
        return answer;
    }
    let turn = tokio::time::timeout(WAIT_FOR_TURN, fetching.lock()).await;
    let _turn = turn.map_err(|_| Unavailable::busy("pictures"))?;
    if let Some(answer) = known() {
        return answer;
    }
    let stored =
        app.upstream.catalog().get_picture(GetPictureRequest { name: name.to_owned() }).await;
    if stored.as_ref().is_err_and(|status| status.code() == tonic::Code::NotFound) {
        missing.insert(name.to_owned(), ());
    }
    let stored = stored?;
    let picture = Rendered::new(stored.into_inner().content.into());
    cached.insert(name.to_owned(), picture.clone());
    Ok(picture)
}

pub async fn get_picture(State(app): AppState, uri: Uri, headers: HeaderMap) -> Answer<Response> {
    let name = uri.path().trim_start_matches("/pictures/");
    let extension = name
        .split_once('.')
        .filter(|(digits, _)| digits.len() == NAME_DIGITS)
        .map(|(_, extension)| extension);
    let (.., content_type) = KINDS
        .into_iter()
        .find(|(_, known, _)| Some(*known) == extension)
        .ok_or_else(|| Problem::not_found("picture"))?;
    let mut response = find(&app, name).await?.respond(content_type, Caching::ForEver, &headers);
    response
        .headers_mut()
        .insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    Ok(response)
}
