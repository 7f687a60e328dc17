//! A shop that accepts every webhook and keeps nothing.

use std::{io, sync::Arc, time::Duration};

use axum::response::Response;
use http::Request;
use http_body_util::BodyExt;
use hyper::body::Incoming;
use seckill_platform::{
    net::{self, ConnectionLimit, Site},
    signatures::HEADER_WEBHOOK_ID,
};
use tokio::net::TcpListener;

const MAX_CONNECTIONS: usize = 10_000;

struct Sink<F> {
    delay: Duration,
    taken: F,
}

impl<F: Fn(&[u8]) + Send + Sync + 'static> Site for Sink<F> {
    async fn answer(self: Arc<Self>, request: Request<Incoming>, _: std::net::IpAddr) -> Response {
        let (head, mut body) = request.into_parts();
        while let Some(Ok(_)) = body.frame().await {}
        if !self.delay.is_zero() {
            tokio::time::sleep(self.delay).await;
        }
        head.headers.get(HEADER_WEBHOOK_ID).inspect(|id| (self.taken)(id.as_bytes()));
        Response::default()
    }
}

/// It answers after `delay`. `taken` gets each `webhook-id`.
pub async fn take_webhooks(
    listener: TcpListener,
    delay: Duration,
    taken: impl Fn(&[u8]) + Send + Sync + 'static,
) -> io::Result<()> {
    let limit = ConnectionLimit { most: MAX_CONNECTIONS, refused: Default::default() };
    net::serve_http(listener, Arc::new(Sink { delay, taken }), limit, std::future::pending()).await;
    Ok(())
}
