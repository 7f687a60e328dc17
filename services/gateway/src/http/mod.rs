//! The HTTP API. Handlers are grouped by resource; the OpenAPI document is made from them.

mod accounts;
mod admin;
mod caching;
mod codes;
mod cors;
mod credentials;
mod document;
mod edge;
mod entries;
mod extract;
mod hot;
mod observe;
mod orders;
mod page_sessions;
mod pages;
mod passes;
mod payments;
mod pictures;
mod problem;
mod purchases;
mod raffles;
mod sales;
mod views;

use std::sync::Arc;

use axum::{Router, http::HeaderValue, middleware, routing::get};
use seckill_platform::{
    amqp::Broker,
    grpc::RpcChannel,
    lifecycle::Lifecycle,
    links::OrderKeys,
    metrics::{Counters, Metrics},
    ops,
    signatures::SigningKey,
    telemetry,
};
use tokio::sync::Semaphore;
use utoipa_axum::{router::OpenApiRouter, routes};
use utoipa_swagger_ui::{Config, SwaggerUi};

use self::problem::{Answer, Problem};
pub use self::{
    edge::Edge,
    pages::{Brand, Colour, Site},
};
use crate::{
    Checkout,
    catalog::Catalog,
    challenge::Challenges,
    identity::{Identity, Roster, SignedIn},
    limits::Limits,
    pass::Passes,
    redis_link::RedisLink,
    upstream::Upstream,
};

/// Past this, a poll is answered at once.
const MAX_LONG_POLLS: usize = 20_000;

pub struct App {
    pub catalog: Arc<Catalog>,
    pub upstream: Upstream,
    pub notification_service: Option<RpcChannel>,
    pub broker: Option<Broker>,
    pub identity: Identity,
    pub redis: Option<RedisLink>,
    pub site: Site,
    pub pictures: pictures::Pictures,
    pub public_url: Option<String>,
    pub checkout: Checkout,
    pub payment_key: Option<SigningKey>,
    pub order_keys: OrderKeys,
    pub passes: Passes,
    pub challenges: Challenges,
    pub limits: Arc<Limits>,
    pub roster: Roster,
    pub lifecycle: Lifecycle,
    pub long_polls: Semaphore,
    pub purchases: Counters,
}

impl App {
    /// Signs a request's buyer in, and counts it against their rate limit.
    async fn buyer(&self, token: &str) -> Answer<SignedIn> {
        let who = self.identity.authenticate(token).await?;
        self.limits.check_buyer(&who.holder)?;
        Ok(who)
    }
}

type AppState = axum::extract::State<Arc<App>>;

/// Held polls must leave connections for purchases.
pub fn long_poll_places(max_connections: usize) -> Semaphore {
    Semaphore::new(MAX_LONG_POLLS.min(max_connections / 2))
}

fn api() -> (Router<Arc<App>>, utoipa::openapi::OpenApi) {
    let v1 = OpenApiRouter::new()
        .routes(routes!(sales::time))
        .routes(routes!(sales::list_sales))
        .routes(routes!(sales::get_sale))
        .routes(routes!(accounts::register))
        .routes(routes!(accounts::get_account))
        .routes(routes!(accounts::ask_for_verification))
        .routes(routes!(accounts::verify_email))
        .routes(routes!(accounts::ask_for_reset))
        .routes(routes!(accounts::confirm_reset))
        .routes(routes!(accounts::sign_in))
        .routes(routes!(accounts::sign_out))
        .routes(routes!(
            page_sessions::get_page_session,
            page_sessions::open_page_session,
            page_sessions::end_page_session
        ))
        .routes(routes!(
            page_sessions::get_operator_session,
            page_sessions::open_operator_session,
            page_sessions::end_operator_session
        ))
        .routes(routes!(page_sessions::arrive_from_shop))
        .routes(routes!(pictures::upload_picture))
        .routes(routes!(passes::issue_challenge))
        .routes(routes!(passes::issue_pass))
        .routes(routes!(entries::enter))
        .routes(routes!(entries::get_current_entry, entries::withdraw))
        .routes(routes!(raffles::list_tickets))
        .routes(routes!(codes::list_codes))
        .routes(routes!(purchases::purchase))
        .routes(routes!(orders::get_order, orders::set_metadata))
        .routes(routes!(orders::get_current_order))
        .routes(routes!(orders::cancel_order))
        .routes(routes!(payments::start_payment))
        .routes(routes!(payments::callback))
        .routes(routes!(orders::list_own_orders))
        .merge(admin::routes());
    let (router, mut document) =
        OpenApiRouter::with_openapi(document::begin()).merge(v1).split_for_parts();
    document::complete(&mut document);
    (router, document)
}

pub fn edge(app: App, cors_origins: Vec<HeaderValue>, metrics: &Metrics) -> Edge {
    let (api, document) = api();
    let probes = ops::probes(&app.lifecycle);
    // Without this the page would send the document's address to a validator on another host.
    let page = Config::default().validator_url("none");
    let mut routes = api
        .merge(pages::routes(&app))
        .route("/pictures/{name}", get(pictures::get_picture))
        .method_not_allowed_fallback(async || Problem::method_not_allowed())
        .fallback(pages::not_found);
    let app = Arc::new(app);
    let is_traced = telemetry::traces_wanted();
    if is_traced {
        routes = routes.layer(middleware::from_fn(observe::trace));
    }
    let router = routes
        .with_state(app.clone())
        .merge(probes)
        .merge(SwaggerUi::new("/docs").url("/openapi.json", document).config(page));
    // Spans are named by the router.
    let takes_short_cut = !is_traced;
    Edge::new(
        app,
        router,
        takes_short_cut,
        (!cors_origins.is_empty()).then(|| cors::layer(cors_origins)),
        metrics,
    )
}
