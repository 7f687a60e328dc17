use axum::{
    body::Body,
    http::{HeaderValue, StatusCode, header::CONTENT_TYPE},
    response::Response,
};
use serde::Serialize;

/// For answers that a crowd gets: axum's `Json` grows its buffer in small steps.
pub fn json_response(
    status: StatusCode,
    content_type: &'static str,
    view: &impl Serialize,
) -> Response {
    let mut body = Vec::with_capacity(512);
    // Views hold nothing that JSON cannot.
    let _ = serde_json::to_writer(&mut body, view);
    let mut response = Response::new(Body::from(body));
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}
