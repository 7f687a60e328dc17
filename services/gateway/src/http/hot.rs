//! A short cut to the three handlers that take a crowd. Routing and extracting cost as much as they do.

use std::sync::Arc;

use axum::{
    extract::State,
    http::{HeaderMap, Method},
    response::Response,
};
use hyper::body::Incoming;

use super::{
    App,
    credentials::buyer_token,
    extract::{Body, MAX_BODY_BYTES, VisibleSale, parse_json, read_body},
    passes,
    problem::Answer,
    purchases, sales,
    views::Id,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hot {
    Sale(i64),
    Pass(i64),
    Purchase(i64),
}

impl Hot {
    /// Whatever is not plainly one of them is left to the router.
    pub fn of(method: &Method, path: &str) -> Option<Self> {
        let rest = path.strip_prefix("/api/v1/sales/")?;
        let (id, action) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let Id(id) = Id::parse(id)?;
        match (method, action) {
            (&Method::GET, "") => Some(Self::Sale(id)),
            (&Method::POST, "/passes") => Some(Self::Pass(id)),
            (&Method::POST, "/orders") => Some(Self::Purchase(id)),
            _ => None,
        }
    }

    pub async fn answer(
        self,
        app: &Arc<App>,
        headers: HeaderMap,
        body: Incoming,
    ) -> Answer<Response> {
        let (Self::Sale(id) | Self::Pass(id) | Self::Purchase(id)) = self;
        if let Self::Sale(_) = self {
            return Ok(sales::get_sale(VisibleSale::find(app, id).await?, headers).await);
        }
        let who = app.buyer(buyer_token(&Method::POST, &headers)?).await?;
        let (app, sale) = (State(app.clone()), VisibleSale::find(app, id).await?);
        if let Self::Pass(_) = self {
            let request = Body(parse_json(&read_body(body, MAX_BODY_BYTES).await?)?);
            return passes::issue_pass(app, who, sale, headers, request).await;
        }
        // hyper reads the next request into the same buffer, if nothing points into it any more.
        drop(headers);
        let body = read_body(body, MAX_BODY_BYTES).await?;
        let request = Body(parse_json(&body)?);
        drop(body);
        purchases::purchase(app, who, sale, request).await
    }
}
