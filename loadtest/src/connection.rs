//! One kept-alive HTTP connection. A pooling client would cost more CPU than the gateway does.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, ensure};
use bytes::Bytes;
use http::{Request, StatusCode, header};
use http_body_util::{BodyExt, Full};
use hyper::client::conn::http1::{self, SendRequest};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use url::Url;

const ANSWER_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Connection {
    authority: Arc<str>,
    sender: Option<SendRequest<Full<Bytes>>>,
}

impl Connection {
    pub async fn open(base_url: &str) -> anyhow::Result<Self> {
        let url = Url::parse(base_url)?;
        ensure!(url.scheme() == "http", "the load tester needs a gateway's http:// address");
        let host = url.host_str().context("the address names no host")?;
        let authority = format!("{host}:{}", url.port().unwrap_or(80));
        let sender =
            connect(&authority).await.with_context(|| format!("connecting to {authority}"))?;
        Ok(Self { authority: authority.into(), sender: Some(sender) })
    }

    /// After an error, the next call connects again.
    pub async fn post(
        &mut self,
        path: &str,
        bearer: &str,
        body: Bytes,
    ) -> anyhow::Result<(StatusCode, Bytes)> {
        let request = Request::post(path)
            .header(header::HOST, &*self.authority)
            .header(header::AUTHORIZATION, bearer)
            .header(header::CONTENT_TYPE, "application/json")
            .body(Full::new(body))?;
        let exchange = async {
            let mut sender = match self.sender.take() {
                Some(sender) => sender,
                None => connect(&self.authority).await?,
            };
            sender.ready().await?;
            let (head, body) = sender.send_request(request).await?.into_parts();
            let body = body.collect().await?.to_bytes();
            self.sender = Some(sender);
            Ok((head.status, body))
        };
        tokio::time::timeout(ANSWER_TIMEOUT, exchange).await.context("no answer in time")?
    }
}

async fn connect(authority: &str) -> anyhow::Result<SendRequest<Full<Bytes>>> {
    let stream = TcpStream::connect(authority).await?;
    stream.set_nodelay(true)?;
    let (sender, connection) = http1::handshake(TokioIo::new(stream)).await?;
    tokio::spawn(connection);
    Ok(sender)
}
