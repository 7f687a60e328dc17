//! Spreads calls over every address that a service's names have. One connection to a load balancer
//! would stay with one process, and tonic's own balancer goes on choosing processes that are gone.

use std::{
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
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
use tonic_health::pb::{
    HealthCheckRequest, health_check_response::ServingStatus, health_client::HealthClient,
};
use tower::ServiceExt;

use crate::hosts;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
/// Pings find a connection that has frozen without closing.
const PING_INTERVAL: Duration = Duration::from_secs(2);
const PING_TIMEOUT: Duration = Duration::from_secs(5);
const LOOK_UP_EVERY: Duration = Duration::from_secs(2);
const CHECK_SUSPECT_EVERY: Duration = Duration::from_millis(500);
/// A caller who gives up sooner than this says nothing of the process.
const SLOW_CALL: Duration = Duration::from_secs(1);

pub struct Balancer {
    names: Vec<Name>,
    /// Counts the calls, so that each starts with the next process.
    calls: AtomicUsize,
}

struct Name {
    url: Uri,
    peers: Mutex<Vec<Arc<Peer>>>,
    next_look_up: Mutex<Instant>,
}

struct Peer {
    address: SocketAddr,
    channel: Channel,
    /// It is asked last, until it has passed a health check.
    is_suspect: AtomicBool,
}

impl Peer {
    fn suspect(self: &Arc<Self>) {
        if self.is_suspect.swap(true, Ordering::Relaxed) {
            return;
        }
        let peer = Arc::downgrade(self);
        tokio::spawn(async move {
            while let Some(peer) = peer.upgrade() {
                let mut client = HealthClient::new(peer.channel.clone());
                let answer =
                    tokio::time::timeout(PING_TIMEOUT, client.check(HealthCheckRequest::default()))
                        .await;
                if answer.is_ok_and(|answer| {
                    answer.is_ok_and(|health| health.get_ref().status() == ServingStatus::Serving)
                }) {
                    return peer.is_suspect.store(false, Ordering::Relaxed);
                }
                tokio::time::sleep(CHECK_SUSPECT_EVERY).await;
            }
        });
    }
}

/// A call that runs into its deadline is dropped, and that is all that a frozen process shows.
struct Unanswered<'a>(Option<&'a Arc<Peer>>, Instant);

impl Drop for Unanswered<'_> {
    fn drop(&mut self) {
        self.0.filter(|_| self.1.elapsed() >= SLOW_CALL).inspect(|peer| peer.suspect());
    }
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
        Ok(Arc::new(Peer { address, channel: endpoint.connect_lazy(), is_suspect: false.into() }))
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

impl Balancer {
    pub fn new(url: &str) -> anyhow::Result<Arc<Self>> {
        let name = |url: &String| {
            anyhow::Ok(Name {
                url: url.parse()?,
                peers: Mutex::default(),
                next_look_up: Instant::now().into(),
            })
        };
        let names = hosts::one_url_each(url).iter().map(name).collect::<Result<_, _>>()?;
        Ok(Arc::new(Self { names, calls: AtomicUsize::new(0) }))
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
            let balancer = self.clone();
            tokio::spawn(async move { balancer.names[index].look_up().await });
        }
        let (mut peers, avoided): (Vec<_>, Vec<_>) =
            known().into_iter().partition(|peer| !peer.is_suspect.load(Ordering::Relaxed));
        let first = self.calls.fetch_add(1, Ordering::Relaxed).checked_rem(peers.len());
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
            let mut unanswered = Unanswered(Some(&peer), Instant::now());
            let answer = peer.channel.clone().oneshot(request).await;
            unanswered.0.take();
            let error = match answer {
                Ok(response) => return Ok(response),
                Err(error) => anyhow::Error::new(error),
            };
            peer.suspect();
            if !error.chain().any(|cause| cause.is::<tonic::ConnectError>()) {
                return Err(error);
            }
            last_error = Some(error);
        }
        Err(last_error.context("the name has no address")?)
    }
}
