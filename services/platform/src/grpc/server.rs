use std::{convert::Infallible, time::Duration};

use anyhow::Context;
use axum::{
    extract::{Request, State},
    middleware::{self, Next},
    response::{IntoResponse, Response},
};
use http::header::AUTHORIZATION;
use tokio::net::TcpListener;
use tonic::{
    Status,
    body::Body,
    server::NamedService,
    service::Routes,
    transport::{Identity, Server, ServerTlsConfig, server::TcpIncoming},
};
use tonic_health::ServingStatus;
use tower::Service;
use tracing::Instrument;

use super::credentials::credentials;
use crate::{
    lifecycle::Lifecycle,
    secret::{ExpectedToken, Secret},
    trace,
};

/// Frees the connection of a caller that vanished without closing it.
const PING_INTERVAL: Duration = Duration::from_secs(10);

/// The gRPC services of one process.
#[derive(Clone, Default)]
pub struct Services {
    pub(super) routes: Routes,
    names: Vec<&'static str>,
}

impl Services {
    pub fn with<S>(mut self, service: S) -> Self
    where
        S: Service<http::Request<Body>, Error = Infallible>
            + NamedService
            + Clone
            + Send
            + Sync
            + 'static,
        S::Response: IntoResponse,
        S::Future: Send + 'static,
    {
        self.names.push(S::NAME);
        Self { routes: self.routes.add_service(service), names: self.names }
    }
}

pub struct Listener {
    pub socket: TcpListener,
    /// With it, every connection is TLS.
    pub identity: Option<Identity>,
}

/// Serves `services` to callers that know the secret, and health and reflection to anyone.
pub fn serve(
    Listener { socket, identity }: Listener,
    Services { routes, mut names }: Services,
    descriptors: &'static [u8],
    secret: &Secret,
    lifecycle: &Lifecycle,
) -> anyhow::Result<()> {
    let expected = ExpectedToken::one_of(credentials(secret));
    let guarded = routes
        .into_axum_router()
        .layer(middleware::from_fn(continue_trace))
        .layer(middleware::from_fn_with_state(expected, authenticate));
    names.push(tonic_health::pb::health_server::SERVICE_NAME);
    let reflection = || {
        let builder = tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(descriptors)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET);
        names.iter().fold(builder, |builder, name| builder.with_service_name(*name))
    };
    let (reporter, health) = tonic_health::server::health_reporter();
    let routes = Routes::from(guarded)
        .add_service(health)
        .add_service(reflection().build_v1()?)
        .add_service(reflection().build_v1alpha()?);

    let stopping = lifecycle.stopping();
    let stop = async move {
        // The empty name stands for the whole server.
        names.push("");
        for name in &names {
            reporter.set_service_status(name, ServingStatus::Serving).await;
        }
        stopping.await;
        for name in &names {
            reporter.set_service_status(name, ServingStatus::NotServing).await;
        }
    };
    let incoming = TcpIncoming::from(socket).with_nodelay(Some(true));
    let mut server = Server::builder().http2_keepalive_interval(Some(PING_INTERVAL));
    if let Some(identity) = identity {
        let tls = ServerTlsConfig::new().identity(identity).timeout(PING_INTERVAL);
        server = server
            .tls_config(tls)
            .context("the certificate and the key for gRPC are not usable")?;
    }
    let server = server.add_routes(routes);
    lifecycle.spawn_intake("gRPC server", async move {
        if let Err(error) = server.serve_with_incoming_shutdown(incoming, stop).await {
            tracing::error!(%error, "the gRPC server failed");
        }
    });
    Ok(())
}

async fn authenticate(
    State(expected): State<ExpectedToken>,
    request: Request,
    next: Next,
) -> Response {
    match request.headers().get(AUTHORIZATION) {
        Some(offered) if expected.matches(offered.as_bytes()) => next.run(request).await,
        _ => Status::unauthenticated("the caller does not have this service's SECKILL_SECRET")
            .into_http(),
    }
}

async fn continue_trace(request: Request, next: Next) -> Response {
    let Some(parent) = request.headers().get(trace::HEADER).and_then(|value| value.to_str().ok())
    else {
        return next.run(request).await;
    };
    let method = request.uri().path().trim_start_matches('/');
    let span = tracing::info_span!("serve", otel.name = method, otel.kind = "server");
    let span = trace::continue_from(span, [parent]);
    next.run(request).instrument(span).await
}
