//! The gateway: the HTTP API, and the gate at which a purchase takes its units.

mod batcher;
mod catalog;
mod challenge;
mod checkout;
pub mod counts;
mod desk;
mod eligibility;
pub mod gate;
mod heartbeat;
mod http;
pub mod identity;
pub mod ids;
pub mod limits;
mod pass;
pub mod redis_link;
pub mod room;
pub mod submit;
mod traffic;
mod unavailable;
mod upstream;

use std::sync::Arc;

use axum::http::HeaderValue;
pub use checkout::Checkout;
pub use http::{Brand, Colour};
use seckill_platform::{
    amqp::Broker, grpc::RpcChannel, lifecycle::Lifecycle, links::OrderKeys, metrics::Metrics, net,
    secret::Secret, signatures::SigningKey,
};
use tokio::net::TcpListener;
pub use unavailable::Unavailable;

use crate::{
    catalog::Catalog,
    challenge::Challenges,
    counts::Counts,
    desk::{DeskMetrics, Parts, Submissions},
    gate::Gate,
    identity::{Identity, Roster, ShopTokens, sessions::Sessions},
    ids::OrderIds,
    limits::{LimitSettings, Limits},
    pass::Passes,
    redis_link::RedisLink,
    room::{Room, ShuffleKey},
    submit::Submitter,
    upstream::Upstream,
};

pub struct Settings {
    pub secret: Secret,
    /// The first admin's, and the previous one if that is still accepted.
    pub admin_tokens: Vec<String>,
    pub shop_tokens: ShopTokens,
    pub registration_is_open: bool,
    pub brand: Brand,
    pub cors_origins: Vec<HeaderValue>,
    /// What links start with; by default, the address that the request came to.
    pub public_url: Option<String>,
    pub checkout: Checkout,
    /// Without it, no payment callback is accepted.
    pub payment_key: Option<SigningKey>,
    pub max_connections: usize,
    pub limits: LimitSettings,
}

pub struct Gateway {
    pub settings: Settings,
    pub order_service: RpcChannel,
    /// For the delivery log.
    pub notification_service: Option<RpcChannel>,
    /// For the dead letters.
    pub broker: Option<Broker>,
    /// For the health check.
    pub redis: Option<RedisLink>,
    pub gate: Arc<dyn Gate>,
    pub room: Arc<dyn Room>,
    pub counts: Arc<dyn Counts>,
    pub sessions: Arc<dyn Sessions>,
    pub submitter: Arc<dyn Submitter>,
}

pub struct Started {
    edge: Arc<http::Edge>,
    connections: net::ConnectionLimit,
    catalog: Arc<Catalog>,
    ids: Arc<OrderIds>,
}

impl Gateway {
    pub fn start(self, lifecycle: &Lifecycle, metrics: &Metrics) -> Started {
        let upstream = Upstream::new(self.order_service);
        let ids = Arc::new(OrderIds::default());
        ids::keep_leased(&ids, &upstream, lifecycle);
        let catalog = Arc::new(Catalog::new(Parts {
            submissions: Submissions::new(self.gate.is_durable()),
            busy_sales: 0.into(),
            gate: self.gate,
            room: self.room,
            lots: ShuffleKey::new(&self.settings.secret),
            submitter: self.submitter,
            upstream: upstream.clone(),
            ids: ids.clone(),
            follower: rand::random(),
            metrics: DeskMetrics::new(metrics),
        }));
        lifecycle.spawn_worker("catalog", catalog.clone().keep_fresh());

        lifecycle.spawn_worker("heartbeat", heartbeat::keep_beating(upstream.clone(), ids.clone()));
        traffic::keep_reporting(&catalog, &upstream, lifecycle);
        let settings = self.settings;
        if let Some(key_set) = &settings.shop_tokens.key_set {
            lifecycle.spawn_worker("key set", key_set.clone().keep_fresh());
        }

        let limits =
            Arc::new(Limits::new(settings.limits, self.counts.clone(), &settings.secret, metrics));
        lifecycle.spawn_worker("rate limits", limits.clone().keep_forgetting());

        let app = http::App {
            limits,
            challenges: Challenges::new(&settings.secret, self.counts),
            notification_service: self.notification_service,
            broker: self.broker,
            redis: self.redis,
            site: http::Site::new(settings.brand, settings.registration_is_open),
            pictures: Default::default(),
            roster: Roster::new(&upstream, &settings.admin_tokens, &settings.secret),
            public_url: settings.public_url,
            checkout: settings.checkout,
            payment_key: settings.payment_key,
            order_keys: OrderKeys::new(&settings.secret),
            catalog: catalog.clone(),
            upstream,
            identity: Identity::new(self.sessions, settings.shop_tokens),
            passes: Passes::new(&settings.secret),
            lifecycle: lifecycle.clone(),
            long_polls: http::long_poll_places(settings.max_connections),
            purchases: metrics.counters("purchases", "Purchases, by their answer", "outcome"),
        };
        let refused = metrics.counter("connections_refused", "Connections past the limit");
        let connections = net::ConnectionLimit { most: settings.max_connections, refused };
        Started {
            edge: http::edge(app, settings.cors_origins, metrics).into(),
            connections,
            catalog,
            ids,
        }
    }
}

impl Started {
    /// Answers 503 for what it cannot do yet.
    pub fn serve(&self, listener: TcpListener, lifecycle: &Lifecycle) {
        let serve = net::serve_http(
            listener,
            self.edge.clone(),
            self.connections.clone(),
            lifecycle.stopping(),
        );
        lifecycle.spawn_intake("HTTP server", serve);
    }

    /// Resolves once the gateway has the catalog and a worker number.
    pub async fn ready(&self) {
        tokio::join!(self.catalog.loaded(), self.ids.leased());
    }
}
