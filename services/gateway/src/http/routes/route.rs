//! One row of the route table.

use std::sync::Arc;

use axum::{http::Method, routing::MethodRouter};
use utoipa_axum::router::UtoipaMethodRouter;

use crate::{
    app::App,
    http::{
        admission::{Class, RouteLimits},
        document::Description,
        hot::Hot,
    },
};

pub type Handler = MethodRouter<Arc<App>>;

pub struct Route {
    pub method: Method,
    /// With its parameters in braces.
    pub path: String,
    pub handler: Handler,
    pub limits: RouteLimits,
    /// For the OpenAPI document. A page has none.
    pub description: Option<Description>,
    /// The same handler on the fast path.
    pub hot: Option<Hot>,
}

/// A route of the API. Its method and its path are those in the handler's `#[utoipa::path]`.
///
/// Each row is a function of its own, as one function with all of them is slow to compile.
#[inline(never)]
pub fn api(class: Class, routes: fn() -> UtoipaMethodRouter<Arc<App>>) -> Route {
    let (schemas, paths, handler) = routes();
    let description = Description { schemas, paths };
    let (method, path) = description.method_and_path().unwrap_or_default();
    let limits = RouteLimits::new(class, true);
    Route { method, path, handler, limits, description: Some(description), hot: None }
}

/// Something that a browser gets. It costs no more than a refusal, so it has no rate limit.
pub fn page(class: Class, path: &str, handler: Handler) -> Route {
    let limits = RouteLimits::new(class, false);
    Route { method: Method::GET, path: path.into(), handler, limits, description: None, hot: None }
}

/// Where a page's form posts to.
pub fn form(class: Class, path: &str, handler: Handler) -> Route {
    let limits = RouteLimits::new(class, true);
    Route { method: Method::POST, limits, ..page(class, path, handler) }
}

impl Route {
    /// Only for a handler that checks an operator's token before it reads the body.
    pub fn with_body_of(mut self, max_bytes: usize) -> Self {
        self.limits.max_body_bytes = max_bytes;
        self
    }

    pub fn with_rate_limit(mut self) -> Self {
        self.limits.is_rate_limited = true;
        self
    }

    pub fn without_rate_limit(mut self) -> Self {
        self.limits.is_rate_limited = false;
        self
    }

    pub fn on_fast_path(self, hot: Hot) -> Self {
        Self { hot: Some(hot), ..self }
    }
}
