//! The routes that orchestrators and Prometheus ask.

use axum::{
    Router,
    http::{StatusCode, header::CONTENT_TYPE},
    routing::get,
};
use tokio::net::TcpListener;

use crate::{lifecycle::Lifecycle, metrics::Metrics, net};

const MAX_CONNECTIONS: usize = 256;
const OPENMETRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// `/healthz` and `/readyz`.
pub fn probes(lifecycle: &Lifecycle) -> Router {
    let lifecycle = lifecycle.clone();
    let ready = move || async move {
        if lifecycle.is_ready() {
            (StatusCode::OK, "ready\n")
        } else {
            (StatusCode::SERVICE_UNAVAILABLE, "not ready\n")
        }
    };
    Router::new().route("/healthz", get(async || "ok\n")).route("/readyz", get(ready))
}

/// Serves the probes and `/metrics` until intake has drained.
pub fn serve(listener: TcpListener, lifecycle: &Lifecycle, metrics: &Metrics) {
    let metrics = metrics.clone();
    let render = move || async move {
        let text = metrics.render().map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
        Ok::<_, StatusCode>(([(CONTENT_TYPE, OPENMETRICS)], text))
    };
    let router = probes(lifecycle).route("/metrics", get(render));
    let limit = net::ConnectionLimit { most: MAX_CONNECTIONS, refused: Default::default() };
    lifecycle.spawn_worker(
        "ops port",
        net::serve_http(listener, router.into(), limit, std::future::pending()),
    );
}
