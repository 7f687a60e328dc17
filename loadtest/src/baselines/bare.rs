//! A plain axum server that gives the same answer to every request, with no work.

use std::sync::Arc;

use axum::{
    Router,
    body::Body,
    routing::{get, post},
};
use bytes::Bytes;
use http::{Response, header};

use super::server::Server;
use crate::{connection::Target, message::Answer};

pub struct BareServer(Server);

impl BareServer {
    pub async fn start(specimen: Answer) -> anyhow::Result<Self> {
        let mut answer = Response::new(Bytes::copy_from_slice(&specimen.body));
        (*answer.status_mut(), *answer.headers_mut()) = (specimen.status, specimen.headers()?);
        // The server adds these itself.
        for name in [header::DATE, header::CONTENT_LENGTH, header::TRANSFER_ENCODING] {
            answer.headers_mut().remove(name);
        }
        let answer = Arc::new(answer);
        let reply = move || std::future::ready(Response::clone(&answer).map(Body::from));
        let router = Router::new()
            .route("/api/v1/sales/{sale}", get(reply.clone()))
            .route("/api/v1/sales/{sale}/orders", post(move |_: Bytes| reply()));
        Ok(Self(Server::start(async { Ok(router) }).await?))
    }

    pub fn target(&self) -> anyhow::Result<Arc<Target>> {
        self.0.target()
    }
}
