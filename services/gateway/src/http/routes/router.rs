//! Makes the router and the fast path from the table. No handler gets in without its limits.

use std::sync::Arc;

use axum::{
    Extension, Router,
    body::{Body, HttpBody},
    extract::{Request, State},
    http::Method,
    middleware::{Next, from_fn_with_state},
    response::Response,
    routing::any,
};
use seckill_platform::ops;
use utoipa_swagger_ui::{Config, SwaggerUi};

use super::route::Route;
use crate::{
    app::limits::Origin,
    http::{
        admission::{Admission, Class, RouteLimits},
        body::LimitedBody,
        document,
        hot::HotRoute,
        observe::{self, Traced},
        pages::{PageState, not_found},
        problem::{Answer, Problem},
    },
};

pub struct Routes {
    pub router: Router,
    pub fast_path: Vec<HotRoute>,
}

#[derive(Clone)]
struct Guard {
    admission: Arc<Admission>,
    /// `None` for what has no row: the probes, the API's documentation, and every 404 and 405.
    limits: Option<RouteLimits>,
    may_be_traced: bool,
}

impl Routes {
    pub fn new(table: Vec<Route>, state: &PageState, admission: &Arc<Admission>) -> Self {
        let guard = |limits, may_be_traced| {
            from_fn_with_state(
                Guard { admission: admission.clone(), limits, may_be_traced },
                enforce,
            )
        };
        let (mut router, mut fast_path, mut descriptions) = (Router::new(), Vec::new(), Vec::new());
        for Route { method, path, handler, limits, description, hot } in table {
            fast_path.extend(hot.and_then(|hot| HotRoute::new(hot, method, &path, limits)));
            descriptions.extend(description);
            router = router.route(&path, handler.route_layer(guard(Some(limits), true)));
        }

        let wrong_method = any(async || Problem::method_not_allowed());
        // Without this the page would send the document's address to a validator on another host.
        let config = Config::default().validator_url("none");
        let docs = SwaggerUi::new("/docs").url("/openapi.json", document::of(descriptions));
        let untraced = ops::probes(&state.app.lifecycle).merge(docs.config(config));
        let router = router
            .method_not_allowed_fallback(wrong_method.layer(guard(None, true)))
            .fallback(state.give(any(not_found)).layer(guard(None, true)))
            .with_state(state.app.clone())
            .merge(untraced.layer(guard(None, false)));
        Self { router, fast_path }
    }
}

async fn enforce(
    State(guard): State<Guard>,
    Extension(origin): Extension<Origin>,
    request: Request,
    next: Next,
) -> Answer<Response> {
    let limits = guard.limits.unwrap_or_else(|| {
        let is_like_a_page =
            request.method() != Method::POST && !request.uri().path().starts_with("/api/");
        RouteLimits::new(Class::Memory, !is_like_a_page)
    });
    let _permit = guard.admission.admit(limits, origin)?;
    let request = request.map(|body| {
        if body.is_end_stream() {
            body
        } else {
            Body::new(LimitedBody::new(body, limits.max_body_bytes))
        }
    });
    Ok(if guard.may_be_traced && request.extensions().get::<Traced>().is_some() {
        Box::pin(observe::trace(request, next)).await
    } else {
        next.run(request).await
    })
}
