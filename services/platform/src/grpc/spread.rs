//! Spreads calls over every address that a service's names have. One connection to a load balancer
//! would stay with one process, and tonic's own balancer goes on choosing processes that are gone.

use std::{
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use anyhow::Context;
use futures_util::future::join_all;
use http::{Request, Response, Uri};
use http_body_util::{BodyExt, Full};
use parking_lot::Mutex;
use tokio::time::Instant;
use tonic::{
    body::Body,
    transport::{Channel, ClientTlsConfig, Endpoint},
};
use tower::ServiceExt;

use crate::hosts;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
/// Pings find a connection that has frozen without closing.
const PING_INTERVAL: Duration = Duration::from_secs(2);
const PING_TIMEOUT: Duration = Duration::from_secs(5);
const LOOK_UP_EVERY: Duration = Duration::from_secs(2);
/// After a failure a process is asked last, for this long.
const AVOID_FOR: Duration = Duration::from_secs(5);

pub struct Spread {
    names: Vec<Name>,
    turn: AtomicUsize,
}

struct Name {
    url: Uri,
    peers: Mutex<Vec<Arc<Peer>>>,
    next_look_up: Mutex<Instant>,
}

struct Peer {
    address: SocketAddr,
    channel: Channel,
    avoid_until: Mutex<Instant>,
}

impl Name {
    fn host(&self) -> &str {
        self.url.host().unwrap_or_default().trim_matches(['[', ']'])
    }

    fn is_tls(&self) -> bool {
        self.url.scheme_str() == Some("https")
    }

    fn connect(&self, address: SocketAddr) -> anyhow::Result<Arc<Peer>> {
        let mut endpoint = Endpoint::from_shared(format!(
            "{}://{address}",
            self.url.scheme_str().unwrap_or("http")
        ))?
        .origin(self.url.clone())
        .connect_timeout(CONNECT_TIMEOUT)
        .http2_keep_alive_interval(PING_INTERVAL)
        .keep_alive_timeout(PING_TIMEOUT);
        if self.is_tls() {
            let tls = ClientTlsConfig::new()
                .with_native_roots()
                .domain_name(self.host())
                .timeout(CONNECT_TIMEOUT);
            endpoint = endpoint.tls_config(tls)?;
        }
        Ok(Arc::new(Peer {
            address,
            channel: endpoint.connect_lazy(),
            avoid_until: Instant::now().into(),
        }))
    }

    /// After a failure, the addresses that are known stay.
    async fn look_up(&self) -> anyhow::Result<()> {
        let port = self.url.port_u16().unwrap_or(if self.is_tls() { 443 } else { 80 });
        let addresses = tokio::net::lookup_host((self.host(), port)).await?;
        let mut peers = self.peers.lock();
        let known = |address| peers.iter().find(|peer| peer.address == address).cloned();
        *peers = addresses
            .map(|address| known(address).map_or_else(|| self.connect(address), Ok))
            .collect::<Result<_, _>>()?;
        Ok(())
    }

    fn is_due(&self) -> bool {
        let (mut next, now) = (self.next_look_up.lock(), Instant::now());
        let is_due = *next <= now;
        if is_due {
            *next = now + LOOK_UP_EVERY;
        }
        is_due
    }
}

impl Spread {
    pub fn new(url: &str) -> anyhow::Result<Arc<Self>> {
        let name = |url: &String| {
            anyhow::Ok(Name {
                url: url.parse()?,
                peers: Mutex::default(),
                next_look_up: Instant::now().into(),
            })
        };
        let names = hosts::one_url_each(url).iter().map(name).collect::<Result<_, _>>()?;
        Ok(Arc::new(Self { names, turn: AtomicUsize::new(0) }))
    }

    /// In the order in which to try them.
    async fn peers(self: &Arc<Self>) -> anyhow::Result<Vec<Arc<Peer>>> {
        let known =
            || -> Vec<_> { self.names.iter().flat_map(|name| name.peers.lock().clone()).collect() };
        if known().is_empty() {
            let looked_up = join_all(self.names.iter().map(Name::look_up)).await;
            looked_up.into_iter().reduce(Result::or).transpose()?;
        }
        for index in (0..self.names.len()).filter(|index| self.names[*index].is_due()) {
            let spread = self.clone();
            tokio::spawn(async move { spread.names[index].look_up().await });
        }
        let now = Instant::now();
        let (mut peers, avoided): (Vec<_>, Vec<_>) =
            known().into_iter().partition(|peer| *peer.avoid_until.lock() <= now);
        let first = self.turn.fetch_add(1, Ordering::Relaxed).checked_rem(peers.len());
        peers.rotate_left(first.unwrap_or(0));
        peers.extend(avoided);
        Ok(peers)
    }

    /// Goes on to the next process only if this one cannot have seen the call.
    pub async fn send(self: &Arc<Self>, request: Request<Body>) -> anyhow::Result<Response<Body>> {
        let (head, body) = request.into_parts();
        let (body, mut last_error) = (body.collect().await?.to_bytes(), None);
        for peer in self.peers().await? {
            let request = Request::from_parts(head.clone(), Body::new(Full::new(body.clone())));
            let error = match peer.channel.clone().oneshot(request).await {
                Ok(response) => return Ok(response),
                Err(error) => anyhow::Error::new(error),
            };
            *peer.avoid_until.lock() = Instant::now() + AVOID_FOR;
            if !error.chain().any(|cause| cause.is::<tonic::ConnectError>()) {
                return Err(error);
            }
            last_error = Some(error);
        }
        Err(last_error.context("the name has no address")?)
    }
}
