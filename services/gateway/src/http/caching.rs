//! Answers that caches may keep.

use axum::{
    http::{HeaderMap, HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};

use crate::app::SharedBody;
pub use crate::sale::Rendered;

#[derive(Clone, Copy)]
pub enum Caching {
    OneSecond,
    Seconds,
    /// Its name holds a hash of its content.
    ForEver,
}

impl Rendered {
    pub fn respond(
        &self,
        content_type: &'static str,
        caching: Caching,
        request: &HeaderMap,
    ) -> Response {
        let lifetime = match caching {
            Caching::OneSecond => "public, max-age=1",
            Caching::Seconds => "public, max-age=5",
            Caching::ForEver => "public, max-age=31536000, immutable",
        };
        let caching = [
            (header::ETAG, self.etag.clone()),
            (header::CACHE_CONTROL, HeaderValue::from_static(lifetime)),
        ];
        // A proxy that compresses turns the tag into a weak one.
        let lists =
            request.get_all(header::IF_NONE_MATCH).iter().filter_map(|list| list.to_str().ok());
        let mut tags =
            lists.flat_map(|list| list.split(',')).map(|tag| tag.trim().trim_start_matches("W/"));
        if tags.any(|tag| tag == "*" || self.etag == tag) {
            return (StatusCode::NOT_MODIFIED, caching).into_response();
        }
        (
            caching,
            [(header::CONTENT_TYPE, HeaderValue::from_static(content_type))],
            self.body.clone(),
        )
            .into_response()
    }
}

impl SharedBody {
    pub fn respond(
        &self,
        content_type: &'static str,
        caching: Caching,
        request: &HeaderMap,
    ) -> Response {
        let gzipped = accepts_gzip(request).then(|| self.gzipped());
        let mut response = gzipped.unwrap_or(&self.plain).respond(content_type, caching, request);
        let headers = response.headers_mut();
        headers.insert(header::VARY, HeaderValue::from_static("accept-encoding"));
        headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
        headers
            .extend(gzipped.map(|_| (header::CONTENT_ENCODING, HeaderValue::from_static("gzip"))));
        response
    }
}

fn accepts_gzip(request: &HeaderMap) -> bool {
    let list = request.get(header::ACCEPT_ENCODING).and_then(|list| list.to_str().ok());
    list.unwrap_or_default().split(',').any(|each| {
        let (name, weight) = each.split_once(';').unwrap_or((each, ""));
        name.trim() == "gzip" && weight.trim().trim_start_matches("q=").parse() != Ok(0.0)
    })
}
