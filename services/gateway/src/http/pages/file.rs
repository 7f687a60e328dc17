//! A page or an asset that is the same for everybody.

use axum::{http::HeaderMap, response::Response};
use bytes::Bytes;

use crate::{app::SharedBody, http::caching::Caching};

pub struct File {
    content_type: &'static str,
    body: SharedBody,
}

impl File {
    pub fn new(content_type: &'static str, content: impl Into<Bytes>) -> Self {
        Self { content_type, body: SharedBody::new(content.into()) }
    }

    pub fn respond(&self, caching: Caching, request: &HeaderMap) -> Response {
        self.body.respond(self.content_type, caching, request)
    }
}
