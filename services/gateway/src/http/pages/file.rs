//! A response that is the same for everybody, compressed the first time that somebody can take it so.

use std::{io::Read, sync::OnceLock};

use axum::{
    http::{HeaderMap, HeaderValue, header},
    response::Response,
};
use bytes::Bytes;
use flate2::{Compression, read::GzEncoder};

use crate::http::caching::{Caching, Rendered};

pub struct File {
    content_type: &'static str,
    plain: Rendered,
    gzipped: OnceLock<Rendered>,
}

impl File {
    pub fn new(content_type: &'static str, content: impl Into<Bytes>) -> Self {
        Self { content_type, plain: Rendered::new(content.into()), gzipped: OnceLock::new() }
    }

    pub fn respond(&self, caching: Caching, request: &HeaderMap) -> Response {
        let compress = || {
            let mut bytes = Vec::new();
            // Reading from memory cannot fail.
            let _ = GzEncoder::new(&*self.plain.body, Compression::best()).read_to_end(&mut bytes);
            Rendered::new(bytes.into())
        };
        let gzipped = accepts_gzip(request).then(|| self.gzipped.get_or_init(compress));
        let mut response =
            gzipped.unwrap_or(&self.plain).respond(self.content_type, caching, request);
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
