use std::{
    sync::Arc,
    task::{Context, Poll},
    time::Duration,
};

use futures_util::future::BoxFuture;
use http::{HeaderValue, Request, Response, header::AUTHORIZATION};
use tonic::{Status, body::Body, service::Routes};
use tower::{Service, ServiceExt};
use tracing::{Instrument, Span};

use super::{balancer::Balancer, credentials::credentials, server::Services};
use crate::{secret::Secret, trace};

const CALL_DEADLINE: Duration = Duration::from_secs(5);

/// The way to another service, for any generated client.
#[derive(Clone)]
pub struct RpcChannel {
    transport: Transport,
    deadline: Duration,
}

#[derive(Clone)]
enum Transport {
    Remote { balancer: Arc<Balancer>, credential: HeaderValue },
    InProcess(Routes),
}

impl RpcChannel {
    /// Connects on the first call, and again whenever the connection is lost.
    pub fn remote(url: &str, secret: &Secret) -> anyhow::Result<Self> {
        let balancer = Balancer::new(url)?;
        let mut credential = HeaderValue::try_from(&credentials(secret)[0])?;
        credential.set_sensitive(true);
        Ok(Self { transport: Transport::Remote { balancer, credential }, deadline: CALL_DEADLINE })
    }

    /// Calls the services directly, with the same messages and no socket.
    pub fn in_process(services: Services) -> Self {
        Self { transport: Transport::InProcess(services.routes.prepare()), deadline: CALL_DEADLINE }
    }

    /// The same channel, for calls that may take longer or must be quicker.
    pub fn with_deadline(&self, deadline: Duration) -> Self {
        Self { deadline, ..self.clone() }
    }

    async fn send(self, mut request: Request<Body>) -> Result<Response<Body>, Status> {
        let timeout = format!("{}m", self.deadline.as_millis());
        for (name, value) in [("grpc-timeout", timeout), (trace::HEADER, trace::current())] {
            if !value.is_empty()
                && let Ok(value) = HeaderValue::try_from(value)
            {
                request.headers_mut().insert(name, value);
            }
        }
        let call = async {
            match self.transport {
                Transport::InProcess(routes) => {
                    routes.oneshot(request).await.map_err(|never| match never {})
                }
                Transport::Remote { balancer, credential } => {
                    request.headers_mut().insert(AUTHORIZATION, credential);
                    let response = balancer.send(request).await;
                    response.map_err(|error| match error.root_cause() {
                        // tonic watches the same deadline, and may see it pass first.
                        cause if cause.is::<tonic::TimeoutExpired>() => {
                            Status::deadline_exceeded(cause.to_string())
                        }
                        cause => Status::unavailable(cause.to_string()),
                    })
                }
            }
        };
        let answer = tokio::time::timeout(self.deadline, call).await;
        answer
            .map_err(|_| Status::deadline_exceeded(format!("no answer in {:?}", self.deadline)))?
    }
}

impl Service<Request<Body>> for RpcChannel {
    type Response = Response<Body>;
    type Error = Status;
    type Future = BoxFuture<'static, Result<Response<Body>, Status>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Status>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        // Background polling would fill a collector with traces of nothing.
        let span = if Span::current().is_disabled() {
            Span::none()
        } else {
            let method = request.uri().path().trim_start_matches('/');
            tracing::info_span!("call", otel.name = method, otel.kind = "client")
        };
        Box::pin(self.clone().send(request).instrument(span))
    }
}
