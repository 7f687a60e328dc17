//! The gateway: the HTTP API, and the gate at which a purchase takes its units.

mod batcher;
mod catalog;
mod desk;
pub mod gate;
mod http;
pub mod identity;
pub mod ids;
mod pass;
pub mod redis_link;
pub mod submit;
mod unavailable;
mod upstream;

use std::sync::Arc;

use axum::Router;
pub use identity::ShopTokens;
use seckill_platform::{
    grpc::Link,
    lifecycle::Lifecycle,
    metrics::Metrics,
    secret::{ExpectedToken, Secret},
};
pub use unavailable::Unavailable;

use crate::{
    catalog::Catalog,
    desk::{DeskMetrics, Parts},
    gate::Gate,
    identity::{Identity, sessions::Sessions},
    ids::OrderIds,
    pass::Passes,
    submit::Submitter,
    upstream::Upstream,
};

pub struct Settings {
    pub secret: Secret,
    pub admin_token: String,
    pub shop_tokens: ShopTokens,
}

pub struct Gateway {
    pub settings: Settings,
    pub order_service: Link,
    pub gate: Arc<dyn Gate>,
    pub sessions: Arc<dyn Sessions>,
    pub submitter: Arc<dyn Submitter>,
}

pub struct Started {
    /// Answers 503 for what it cannot do yet.
    pub router: Router,
    catalog: Arc<Catalog>,
    ids: Arc<OrderIds>,
}

impl Gateway {
    pub fn start(self, lifecycle: &Lifecycle, metrics: &Metrics) -> Started {
        let upstream = Upstream::new(self.order_service);
        let ids = Arc::new(OrderIds::default());
        ids::keep_leased(&ids, &upstream, lifecycle);
        let catalog = Arc::new(Catalog::new(Parts {
            gate: self.gate,
            submitter: self.submitter,
            upstream: upstream.clone(),
            ids: ids.clone(),
            metrics: DeskMetrics::new(metrics),
        }));
        lifecycle.spawn_worker("catalog", catalog.clone().keep_fresh());

        let app = http::App {
            catalog: catalog.clone(),
            upstream,
            identity: Identity::new(self.sessions, self.settings.shop_tokens),
            passes: Passes::new(&self.settings.secret),
            admin_token: ExpectedToken::new(self.settings.admin_token.as_bytes()),
            lifecycle: lifecycle.clone(),
            long_polls: http::long_poll_places(),
            purchases: metrics.counters("purchases", "Purchases, by their answer", "outcome"),
        };
        Started { router: http::router(app, metrics), catalog, ids }
    }
}

impl Started {
    /// Resolves once the gateway has the catalog and a worker number.
    pub async fn ready(&self) {
        tokio::join!(self.catalog.loaded(), self.ids.leased());
    }
}
