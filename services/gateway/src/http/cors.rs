//! Lets the shop's own front end call the API from its origin.

use std::time::Duration;

use axum::http::{HeaderValue, Method, header};
use tower_http::cors::{AllowOrigin, CorsLayer};

/// The longest that any browser honours.
const KEEP_PREFLIGHT_FOR: Duration = Duration::from_secs(24 * 3600);

pub fn layer(origins: Vec<HeaderValue>) -> CorsLayer {
    let any = origins.iter().any(|origin| origin == "*");
    CorsLayer::new()
        .allow_origin(if any { AllowOrigin::any() } else { AllowOrigin::list(origins) })
        .allow_methods([Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE])
        .allow_headers([header::AUTHORIZATION, header::CONTENT_TYPE, header::IF_NONE_MATCH])
        .expose_headers([header::LOCATION, header::RETRY_AFTER, header::ETAG])
        .max_age(KEEP_PREFLIGHT_FOR)
}
