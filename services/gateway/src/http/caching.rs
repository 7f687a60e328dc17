//! Answers that caches may keep.

use axum::{
    http::{HeaderMap, HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};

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
