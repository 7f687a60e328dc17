//! The parts of a request, each refused with a problem that names what is wrong.

use std::{sync::Arc, time::Duration};

use axum::{
    BoxError,
    body::HttpBody,
    extract::{FromRequest, FromRequestParts, RawPathParams, Request},
    http::{HeaderMap, header, request::Parts},
};
use bytes::Bytes;
use futures_util::FutureExt;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use seckill_proto::{MAX_LOCALE_BYTES, MAX_PAGE, Named, Role, Visibility};
use serde::{Deserialize, de::DeserializeOwned};
use utoipa::IntoParams;

use super::{
    App,
    credentials::{Credential, OPERATOR, buyer_token},
    problem::{Answer, Problem},
    views::Id,
};
use crate::{desk::Desk, identity::SignedIn};

pub const MAX_BODY_BYTES: usize = 256 * 1024;
const BODY_TIMEOUT: Duration = Duration::from_secs(10);
const DEFAULT_PAGE: usize = 100;

impl FromRequestParts<Arc<App>> for SignedIn {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<Self> {
        app.buyer(buyer_token(&parts.method, &parts.headers)?).await
    }
}

/// An operator whose role allows the request, with the name that the log gives them.
pub struct Operator(pub String);

impl FromRequestParts<Arc<App>> for Operator {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<Self> {
        let operator = match OPERATOR.credential(&parts.method, &parts.headers)? {
            Credential::Bearer(token) => app.roster.by_token(token).await?,
            Credential::Cookie(cookie) => app.roster.by_cookie(cookie).await?,
        };
        if operator.role() != Role::Admin && !parts.method.is_safe() {
            return Err(Problem::forbidden(
                "read_only",
                "this operator may look, and change nothing",
            ));
        }
        Ok(Self(operator.name))
    }
}

/// The path's `{name}`. What cannot be parsed names nothing, so it is a 404.
pub async fn path_part<T>(
    parts: &mut Parts,
    name: &str,
    parse: fn(&str) -> Option<T>,
) -> Answer<T> {
    let parameters = RawPathParams::from_request_parts(parts, &()).await.ok();
    let text = parameters.iter().flatten().find(|(key, _)| *key == name);
    text.and_then(|(_, text)| parse(text)).ok_or_else(|| Problem::not_found(name))
}

async fn path_id(parts: &mut Parts, name: &str) -> Answer<i64> {
    path_part(parts, name, Id::parse).await.map(|id| id.0)
}

/// The sale in the path, drafts included.
pub struct AnySale(pub Arc<Desk>);

impl FromRequestParts<Arc<App>> for AnySale {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<Self> {
        let desk = app.catalog.desk(path_id(parts, "sale").await?).await?;
        desk.map(Self).ok_or_else(|| Problem::not_found("sale"))
    }
}

/// The sale in the path, if buyers may see it.
pub struct VisibleSale(pub Arc<Desk>);

impl VisibleSale {
    pub async fn find(app: &App, id: i64) -> Answer<Self> {
        let desk = app
            .catalog
            .desk(id)
            .await?
            .filter(|desk| desk.offer().terms.visibility() != Visibility::Draft);
        desk.map(Self).ok_or_else(|| Problem::not_found("sale"))
    }
}

impl FromRequestParts<Arc<App>> for VisibleSale {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<Self> {
        Self::find(app, path_id(parts, "sale").await?).await
    }
}

macro_rules! path_ids {
    ($($extractor:ident => $name:literal),+) => {$(
        pub struct $extractor(pub i64);

        impl<S: Sync> FromRequestParts<S> for $extractor {
            type Rejection = Problem;

            async fn from_request_parts(parts: &mut Parts, _: &S) -> Answer<Self> {
                path_id(parts, $name).await.map(Self)
            }
        }
    )+};
}

path_ids!(OrderId => "order", ItemId => "item", DeliveryId => "delivery");

/// The browser's first choice.
pub fn accepted_language(headers: &HeaderMap) -> Option<&str> {
    let first =
        headers.get(header::ACCEPT_LANGUAGE)?.to_str().ok()?.split([',', ';']).next()?.trim();
    Some(first).filter(|tag| (2..=MAX_LOCALE_BYTES).contains(&tag.len()))
}

/// A parameter that holds one of a set of names.
pub fn named<T: Named>(field: &str, value: Option<String>) -> Answer<Option<T>> {
    let unknown = || Problem::invalid(format!("{field}: there is no such {field}"));
    value.map(|name| T::from_name(&name).ok_or_else(unknown)).transpose()
}

pub struct Params<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Params<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Answer<Self> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        query.map(|query| Self(query.0)).map_err(|error| Problem::malformed(error.body_text()))
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    #[param(minimum = 1, maximum = 1000, default = 100)]
    limit: Option<usize>,
    /// The `next` of the page before.
    after: Option<Id>,
}

pub fn page_limit(asked: Option<usize>) -> Answer<usize> {
    Some(asked.unwrap_or(DEFAULT_PAGE))
        .filter(|limit| (1..=MAX_PAGE).contains(limit))
        .ok_or_else(|| Problem::invalid(format!("limit: must be from 1 to {MAX_PAGE}")))
}

impl Paging {
    pub fn limit(&self) -> Answer<usize> {
        page_limit(self.limit)
    }

    pub fn after(&self) -> Option<i64> {
        self.after.map(|id| id.0)
    }
}

pub struct RawBody<const MAX_BYTES: usize = MAX_BODY_BYTES>(pub Bytes);

impl<S: Sync, const MAX_BYTES: usize> FromRequest<S> for RawBody<MAX_BYTES> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Answer<Self> {
        read_body(request.into_body(), MAX_BYTES).await.map(Self)
    }
}

/// A body nearly always comes with its head and in one piece, and then needs no timer and no copy.
pub async fn read_body(
    mut body: impl HttpBody<Data = Bytes, Error: Into<BoxError>> + Unpin,
    max_bytes: usize,
) -> Answer<Bytes> {
    let broken = || Problem::malformed("the body did not arrive whole and in time");
    let first = body.frame().now_or_never().flatten().transpose().map_err(|_| broken())?;
    let first = first.and_then(|frame| frame.into_data().ok()).unwrap_or_default();
    let room = max_bytes.checked_sub(first.len()).ok_or_else(|| Problem::too_large(max_bytes))?;
    if body.is_end_stream() {
        return Ok(first);
    }
    match Box::pin(tokio::time::timeout(BODY_TIMEOUT, Limited::new(body, room).collect())).await {
        Ok(Ok(rest)) => Ok([first, rest.to_bytes()].concat().into()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(Problem::too_large(max_bytes)),
        _ => Err(broken()),
    }
}

/// A JSON object, whatever the content type. No body at all is the empty object.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Body<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Answer<Self> {
        parse_json(&<RawBody>::from_request(request, state).await?.0).map(Self)
    }
}

pub fn parse_json<T: DeserializeOwned>(body: &[u8]) -> Answer<T> {
    // Some Windows editors begin a file with a byte order mark.
    let json = match body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body).trim_ascii() {
        [] => b"{}",
        json @ [b'{', ..] => json,
        _ => return Err(Problem::malformed("the body must be a JSON object, in UTF-8")),
    };
    serde_json::from_slice(json).map_err(|error| {
        if !error.is_data() {
            return Problem::malformed(format!("the body is not valid JSON: {error}"));
        }
        // Tracking the path costs time, so it is done only for a body that is known to be wrong.
        let mut again = serde_json::Deserializer::from_slice(json);
        match serde_path_to_error::deserialize::<_, T>(&mut again) {
            Err(error) => Problem::invalid(error.to_string()),
            Ok(_) => Problem::invalid(error.to_string()),
        }
    })
}
