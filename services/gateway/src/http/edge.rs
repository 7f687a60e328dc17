//! What every request passes first. Each kind of request has its own places, so that a flood of one
//! kind is refused without starving the others.

use std::{convert::Infallible, net::IpAddr, sync::Arc};

use axum::{
    Router,
    body::Body,
    http::{Method, Request},
    response::{IntoResponse, Response},
};
use futures_util::FutureExt;
use hyper::body::Incoming;
use seckill_platform::{
    links,
    metrics::{Counters, Metrics},
    net,
};
use tokio::sync::Semaphore;
use tower::{Layer, ServiceExt, service_fn};
use tower_http::cors::CorsLayer;

use super::{App, hot::Hot, observe::Observer, problem::Problem};
use crate::Unavailable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Purchase,
    /// Polls and changes, which are batched.
    Order,
    Callback,
    Password,
    /// Each is a query of its own.
    Account,
    Operator,
    Picture,
}

/// In the order of [`Kind`].
const PLACES: [(&str, usize); 7] = [
    ("purchases", 50_000),
    ("orders", 30_000),
    ("callbacks", 10_000),
    ("passwords", 512),
    ("accounts", 1_024),
    ("operators", 1_024),
    ("pictures", 10_000),
];

/// `None` for what is answered from memory.
fn kind_of(method: &Method, path: &str) -> Option<Kind> {
    let is_post = method == Method::POST;
    let mut segments = path.strip_prefix("/api/v1").unwrap_or(path).split('/').skip(1);
    match std::array::from_fn(|_| segments.next().unwrap_or_default()) {
        ["sales", _, "", _] => None,
        ["sales", _, _, ""] => Some(Kind::Purchase),
        ["sales" | "sandbox", ..] => Some(Kind::Order),
        ["payments", ..] => Some(Kind::Callback),
        ["admin" | "operator-session", ..] => Some(Kind::Operator),
        ["pictures", ..] => Some(Kind::Picture),
        ["page-session", "", ..] if is_post => Some(Kind::Password),
        ["page-session", ..] => Some(Kind::Order),
        ["accounts" | "sessions", "", ..] | ["password-resets", "confirm", ..] => {
            Some(Kind::Password)
        }
        ["accounts" | "sessions" | "orders" | "password-resets" | "email-verifications", ..] => {
            Some(Kind::Account)
        }
        _ if is_post && path == links::RESET_PASSWORD_PATH => Some(Kind::Password),
        _ => is_post.then_some(Kind::Account),
    }
}

pub struct Edge {
    app: Arc<App>,
    router: Router,
    takes_short_cut: bool,
    cors: Option<CorsLayer>,
    observer: Observer,
    places: [Semaphore; PLACES.len()],
    shed: Counters,
}

impl Edge {
    pub(super) fn new(
        app: Arc<App>,
        router: Router,
        takes_short_cut: bool,
        cors: Option<CorsLayer>,
        metrics: &Metrics,
    ) -> Self {
        Self {
            app,
            router,
            takes_short_cut,
            cors,
            observer: Observer::new(metrics),
            places: PLACES.map(|(_, places)| Semaphore::new(places)),
            shed: metrics.counters("requests_shed", "Refused for want of a place", "kind"),
        }
    }

    async fn admit(&self, mut request: Request<Incoming>, peer: IpAddr) -> Response {
        let (method, path) = (request.method(), request.uri().path());
        let (hot, mut _place) = (Hot::of(method, path), None);
        // Knowing a hot request's kind saves reading its path again.
        let kind = match hot {
            Some(Hot::Sale(_)) => None,
            Some(Hot::Pass(_) | Hot::Purchase(_)) => Some(Kind::Purchase),
            None => kind_of(method, path),
        };
        let origin = self.app.limits.origin(peer, request.headers());
        // Pages and probes cost no more than a refusal, and a checkout reports a whole rush from one address.
        let is_limited =
            (method == Method::POST || path.starts_with("/api/")) && kind != Some(Kind::Callback);
        if is_limited && let Err(exceeded) = self.app.limits.check_address(origin) {
            return Problem::from(exceeded).into_response();
        }
        if let Some(kind) = kind {
            _place = self.places[kind as usize].try_acquire().ok();
            if _place.is_none() {
                let (name, _) = PLACES[kind as usize];
                self.shed.add(name, 1);
                return Problem::from(Unavailable::busy(name)).into_response();
            }
        }
        if let Some(hot) = hot.filter(|_| self.takes_short_cut) {
            let (headers, body) = {
                let (head, body) = request.into_parts();
                (head.headers, body)
            };
            return hot.answer(&self.app, headers, body).await.into_response();
        }
        request.extensions_mut().insert(origin);
        let Ok(response) = Box::pin(self.router.clone().oneshot(request.map(Body::new))).await;
        response
    }
}

impl net::Site for Edge {
    async fn answer(self: Arc<Self>, request: Request<Incoming>, peer: IpAddr) -> Response {
        let started = std::time::Instant::now();
        let mut response = match &self.cors {
            None => self.admit(request, peer).await,
            Some(cors) => {
                let edge = &*self;
                let admit = service_fn(|request| async move {
                    Ok::<_, Infallible>(edge.admit(request, peer).await)
                });
                let Ok(response) = cors.layer(admit).oneshot(request).boxed().await;
                response
            }
        };
        self.observer.observe(&mut response, started);
        response
    }
}

#[cfg(test)]
mod tests {
    use super::{Kind::*, *};

    #[test]
    fn requests_are_told_apart_by_what_they_cost() {
        for (request, kind) in [
            ("GET /api/v1/sales", None),
            ("GET /api/v1/sales/1", None),
            ("GET /readyz", None),
            ("POST /api/v1/sales/1/passes", Some(Purchase)),
            ("POST /api/v1/sales/1/orders", Some(Purchase)),
            ("GET /api/v1/sales/1/orders/2", Some(Order)),
            ("POST /api/v1/sales/1/orders/2/cancel", Some(Order)),
            ("POST /api/v1/payments/callback", Some(Callback)),
            ("POST /api/v1/sessions", Some(Password)),
            ("POST /api/v1/accounts", Some(Password)),
            ("POST /api/v1/page-session", Some(Password)),
            ("POST /api/v1/page-session/from-shop", Some(Order)),
            ("POST /reset-password", Some(Password)),
            ("GET /api/v1/orders", Some(Account)),
            ("POST /api/v1/password-resets", Some(Account)),
            ("GET /api/v1/admin/sales/1/orders", Some(Operator)),
        ] {
            let (method, path) = request.split_once(' ').unwrap();
            assert_eq!(kind_of(&method.parse().unwrap(), path), kind, "{request}");
        }
    }
}
