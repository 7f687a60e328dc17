//! The fast path: a short cut to the handlers that take a crowd. Routing and extracting cost as
//! much as they do.

use std::sync::Arc;

use axum::{
    Extension,
    body::HttpBody,
    extract::State,
    http::{HeaderMap, Method, Request, Uri},
    response::Response,
};
use bytes::Bytes;
use seckill_api::Id;

use super::{
    admission::RouteLimits,
    body::{LimitedBody, read_body},
    credentials::buyer_token,
    extract::{Body, OrderInPath, OwnSale, Params, RawBody, VisibleSale, parse_json},
    orders, passes, payments,
    problem::Answer,
    purchases, sales,
};
use crate::{
    app::limits::Origin,
    app::{App, find_sale, session},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hot {
    Sale,
    Pass,
    Purchase,
    Poll,
    Callback,
}

/// The sale's and the order's, or 0 for one that the path does not have.
pub type PathIds = [Id; 2];

/// A row of the route table, with its path cut at each id.
pub struct HotRoute {
    pub hot: Hot,
    pub limits: RouteLimits,
    method: Method,
    start: String,
    after_ids: Vec<String>,
}

impl HotRoute {
    pub fn new(hot: Hot, method: Method, path: &str, limits: RouteLimits) -> Option<Self> {
        let mut pieces = path.split(['{', '}']).step_by(2).map(String::from);
        Some(Self { hot, limits, method, start: pieces.next()?, after_ids: pieces.collect() })
    }

    /// `Some` if the request is plainly for this route. Any other is left to the router.
    pub fn matches(&self, method: &Method, path: &str) -> Option<PathIds> {
        if *method != self.method {
            return None;
        }
        let (mut rest, mut ids) = (path.strip_prefix(&self.start)?, [Id(0); 2]);
        for (id, after) in ids.iter_mut().zip(&self.after_ids) {
            let (text, tail) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            rest = tail.strip_prefix(after)?;
            *id = Id::parse(text)?;
        }
        rest.is_empty().then_some(ids)
    }

    /// Takes the request apart at once, so that the future holds only what it needs.
    pub fn answer<B: HttpBody<Data = Bytes> + Unpin>(
        &self,
        app: &Arc<App>,
        ids: PathIds,
        origin: Origin,
        request: Request<B>,
    ) -> impl Future<Output = Answer<Response>> {
        let (head, body) = request.into_parts();
        let body = LimitedBody::new(body, self.limits.max_body_bytes);
        let uri = (self.hot == Hot::Poll).then(|| Box::new(head.uri));
        let headers = head.headers;
        async move {
            // Boxed, or every purchase would carry these two.
            if let Some(uri) = uri {
                return Box::pin(poll(app, ids, headers, uri)).await;
            } else if self.hot == Hot::Callback {
                let body = RawBody(read_body(body).await?);
                return Box::pin(payments::callback(State(app.clone()), headers, body)).await;
            }
            let sale_id = ids[0].into();
            if self.hot == Hot::Sale {
                let sale = VisibleSale(find_sale::visible(app, sale_id).await?);
                return Ok(sales::get_sale(sale, headers).await);
            }
            let who = session::buyer(app, buyer_token(&self.method, &headers)?).await?;
            let (app, sale) =
                (State(app.clone()), VisibleSale(find_sale::visible(app, sale_id).await?));
            if self.hot == Hot::Pass {
                let request = Body(parse_json(&read_body(body).await?)?);
                return passes::issue_pass(app, who, sale, Extension(origin), headers, request)
                    .await;
            }
            // hyper reads the next request into the same buffer, if nothing points into it any more.
            drop(headers);
            let body = read_body(body).await?;
            let request = Body(parse_json(&body)?);
            drop(body);
            purchases::purchase(app, who, sale, request).await
        }
    }
}

async fn poll(
    app: &Arc<App>,
    [sale_id, order_id]: PathIds,
    headers: HeaderMap,
    uri: Box<Uri>,
) -> Answer<Response> {
    let who = session::buyer(app, buyer_token(&Method::GET, &headers)?).await?;
    let sale = OwnSale(find_sale::any(app, sale_id.into()).await?);
    if find_sale::is_draft(&sale.0) {
        let proof = crate::app::orders::Proof::Buyer(who.key);
        Box::pin(find_sale::require_part_in(app, &sale.0, proof, Some(order_id.into()))).await?;
    }
    let polling = Params::of(&uri)?;
    drop((headers, uri));
    orders::get_order(State(app.clone()), who, sale, OrderInPath(order_id.into()), polling).await
}
