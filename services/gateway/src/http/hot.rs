//! The fast path: a short cut to the three handlers that take a crowd. Routing and extracting cost
//! as much as they do.

use std::sync::Arc;

use axum::{
    body::HttpBody,
    extract::State,
    http::{HeaderMap, Method},
    response::Response,
};
use bytes::Bytes;
use seckill_api::Id;
use seckill_domain::SaleId;

use super::{
    admission::RouteLimits,
    body::{LimitedBody, read_body},
    credentials::buyer_token,
    extract::{Body, VisibleSale, parse_json},
    passes,
    problem::Answer,
    purchases, sales,
};
use crate::app::{App, find_sale, session};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hot {
    Sale,
    Pass,
    Purchase,
}

/// A row of the route table, with its path cut at the sale's id.
pub struct HotRoute {
    pub hot: Hot,
    pub limits: RouteLimits,
    method: Method,
    before_id: String,
    after_id: String,
}

impl HotRoute {
    pub fn new(hot: Hot, method: Method, path: &str, limits: RouteLimits) -> Option<Self> {
        let (before_id, after_id) = path.split_once("{sale}")?;
        Some(Self { hot, limits, method, before_id: before_id.into(), after_id: after_id.into() })
    }

    /// The sale, if the request is plainly for this route. Any other is left to the router.
    pub fn matches(&self, method: &Method, path: &str) -> Option<SaleId> {
        if *method != self.method {
            return None;
        }
        let id = path.strip_suffix(&self.after_id)?.strip_prefix(&self.before_id)?;
        Id::parse(id).map(Into::into)
    }

    pub async fn answer(
        &self,
        app: &Arc<App>,
        sale_id: SaleId,
        headers: HeaderMap,
        body: impl HttpBody<Data = Bytes> + Unpin,
    ) -> Answer<Response> {
        if self.hot == Hot::Sale {
            return Ok(sales::get_sale(
                VisibleSale(find_sale::visible(app, sale_id).await?),
                headers,
            )
            .await);
        }
        let who = session::buyer(app, buyer_token(&self.method, &headers)?).await?;
        let (app, sale) =
            (State(app.clone()), VisibleSale(find_sale::visible(app, sale_id).await?));
        let body = LimitedBody::new(body, self.limits.max_body_bytes);
        if self.hot == Hot::Pass {
            let request = Body(parse_json(&read_body(body).await?)?);
            return passes::issue_pass(app, who, sale, headers, request).await;
        }
        // hyper reads the next request into the same buffer, if nothing points into it any more.
        drop(headers);
        let body = read_body(body).await?;
        let request = Body(parse_json(&body)?);
        drop(body);
        purchases::purchase(app, who, sale, request).await
    }
}
