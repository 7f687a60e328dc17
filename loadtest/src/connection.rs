//! One kept-alive HTTP connection. A pooling client would cost more CPU than the gateway does.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, bail};
use bytes::Bytes;
use futures_util::{FutureExt, future::BoxFuture};
use http::{HeaderValue, Method, Request, Response, Uri, header};
use http_body_util::{BodyExt, Full};
use hyper::client::conn::http1::{self, SendRequest};
use hyper_util::rt::TokioIo;
use rustls_platform_verifier::ConfigVerifierExt;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
};
use tokio_rustls::{TlsConnector, rustls::ClientConfig};
use url::Url;

/// Above the longest poll.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(40);

pub struct Target {
    host: String,
    port: u16,
    authority: HeaderValue,
    tls: Option<TlsConnector>,
}

impl Target {
    pub fn new(base_url: &str) -> anyhow::Result<Arc<Self>> {
        let url = Url::parse(base_url).with_context(|| format!("{base_url} is not a URL"))?;
        let tls = match url.scheme() {
            "http" => None,
            "https" => Some(Arc::new(ClientConfig::with_platform_verifier()?).into()),
            _ => bail!("{base_url} must start with http:// or https://"),
        };
        let host = url.host_str().context("the address names no host")?;
        let port = url.port_or_known_default().unwrap_or(80);
        let authority = url.port().map_or(host.to_owned(), |port| format!("{host}:{port}"));
        let host = host.trim_matches(['[', ']']).to_owned();
        Ok(Arc::new(Self { host, port, authority: authority.try_into()?, tls }))
    }

    pub fn is_local(&self) -> bool {
        self.host == "localhost"
            || self.host.parse::<std::net::IpAddr>().is_ok_and(|ip| ip.is_loopback())
    }

    async fn connect(&self) -> anyhow::Result<Open> {
        let stream = TcpStream::connect((&*self.host, self.port)).await;
        let stream =
            stream.with_context(|| format!("connecting to {}:{}", self.host, self.port))?;
        stream.set_nodelay(true)?;
        match &self.tls {
            Some(tls) => {
                Open::over(tls.connect(self.host.clone().try_into()?, stream).await?).await
            }
            None => Open::over(stream).await,
        }
    }
}

#[derive(Clone)]
pub struct Call(Request<Bytes>);

impl Call {
    pub fn get(uri: Uri) -> Self {
        let mut request = Request::new(Bytes::new());
        *request.uri_mut() = uri;
        Self(request)
    }

    pub fn post(uri: Uri, body: impl Into<Bytes>) -> Self {
        let mut call = Self::get(uri)
            .header(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
        (*call.0.method_mut(), *call.0.body_mut()) = (Method::POST, body.into());
        call
    }

    pub fn header(mut self, name: impl header::IntoHeaderName, value: HeaderValue) -> Self {
        self.0.headers_mut().insert(name, value);
        self
    }

    pub fn by(self, bearer: &HeaderValue) -> Self {
        self.header(header::AUTHORIZATION, bearer.clone())
    }
}

struct Open {
    sender: SendRequest<Full<Bytes>>,
    /// Polled by the caller, which spares each request two trips between tasks.
    driver: BoxFuture<'static, hyper::Result<()>>,
}

impl Open {
    async fn over(
        stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    ) -> anyhow::Result<Self> {
        let (sender, driver) = http1::handshake(TokioIo::new(stream)).await?;
        Ok(Self { sender, driver: driver.boxed() })
    }
}

pub struct Connection {
    target: Arc<Target>,
    open: Option<Open>,
}

impl Connection {
    pub async fn open(target: Arc<Target>) -> anyhow::Result<Self> {
        Ok(Self { open: Some(target.connect().await?), target })
    }

    /// After an error, the next call connects again.
    pub async fn send(&mut self, call: Call) -> anyhow::Result<Response<Bytes>> {
        let request = call.header(header::HOST, self.target.authority.clone()).0.map(Full::new);
        let exchange = async {
            let Open { mut sender, mut driver } = match self.open.take() {
                Some(open) => open,
                None => Box::pin(self.target.connect()).await?,
            };
            let (response, is_open) = {
                let mut answer = std::pin::pin!(async {
                    sender.ready().await?;
                    let (head, body) = sender.send_request(request).await?.into_parts();
                    anyhow::Ok(Response::from_parts(head, body.collect().await?.to_bytes()))
                });
                tokio::select! {
                    biased;
                    _ = &mut driver => {
                        driver = std::future::pending().boxed();
                        (answer.await?, false)
                    }
                    response = &mut answer => (response?, true),
                }
            };
            self.open = is_open.then_some(Open { sender, driver });
            Ok(response)
        };
        tokio::time::timeout(ANSWER_TIMEOUT, exchange).await.context("no answer in time")?
    }
}
