//! Errors as RFC 9457 problems. Every status of a refusal is chosen here.

use std::borrow::Cow;

use axum::{
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use seckill_api::{OrderView, ProblemBody};
use seckill_domain::Refusal;

use super::json::json_response;
use crate::{app::Error, backends::Unavailable};

pub const PROBLEM_JSON: &str = "application/problem+json";

pub type Answer<T> = Result<T, Problem>;

pub struct Problem {
    status: StatusCode,
    code: Cow<'static, str>,
    detail: Cow<'static, str>,
    order: Option<Box<OrderView>>,
    cause: Option<Unavailable>,
    retry_after_secs: Option<u32>,
}

impl Problem {
    fn new(
        status: StatusCode,
        code: impl Into<Cow<'static, str>>,
        detail: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self {
            status,
            code: code.into(),
            detail: detail.into(),
            order: None,
            cause: None,
            retry_after_secs: None,
        }
    }

    /// The request cannot be read.
    pub fn malformed(detail: impl Into<Cow<'static, str>>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "invalid_request", detail)
    }

    /// It can be read, but a value is wrong.
    pub fn invalid(detail: impl Into<Cow<'static, str>>) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, "invalid_request", detail)
    }

    pub fn unauthenticated(detail: &'static str) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, "unauthenticated", detail)
    }

    pub fn forbidden(code: &'static str, detail: &'static str) -> Self {
        Self::new(StatusCode::FORBIDDEN, code, detail)
    }

    pub fn not_found(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", format!("there is no such {what}"))
    }

    pub fn method_not_allowed() -> Self {
        let detail = "this route does not take this method";
        Self::new(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", detail)
    }

    pub fn too_large(max_bytes: usize) -> Self {
        let detail = format!("the body must have at most {max_bytes} bytes");
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", detail)
    }

    /// For a page that tells of the problem.
    pub fn status(&self) -> StatusCode {
        self.status
    }

    /// Whether the same request may work in a moment.
    pub fn is_temporary(&self) -> bool {
        self.retry_after_secs.is_some()
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        let label = refusal.label();
        match refusal {
            Refusal::Invalid(detail) => Self::invalid(detail),
            Refusal::NotFound(what) => Self::not_found(&what),
            Refusal::Forbidden { code, detail } => Self::forbidden(code, detail),
            Refusal::Conflict { code, detail } => Self::new(StatusCode::CONFLICT, code, detail),
            Refusal::AlreadyOrdered(order) => Self {
                order: Some(Box::new(OrderView::from(*order))),
                ..Self::new(StatusCode::CONFLICT, label, Refusal::HAS_ANOTHER_ORDER)
            },
        }
    }
}

impl From<Unavailable> for Problem {
    fn from(error: Unavailable) -> Self {
        let detail = format!("{}; try again in a moment", error.summary);
        Self {
            cause: Some(error),
            retry_after_secs: Some(1),
            ..Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", detail)
        }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::Refused(refusal) => refusal.into(),
            Error::Unauthenticated(detail) => Self::unauthenticated(detail),
            Error::RateLimited { detail, retry_after } => Self {
                retry_after_secs: Some(retry_after.as_secs() as u32 + 1),
                ..Self::new(StatusCode::TOO_MANY_REQUESTS, "rate_limited", detail)
            },
            Error::Unavailable(error) => error.into(),
        }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let body = ProblemBody {
            title: self.status.canonical_reason().unwrap_or_default(),
            status: self.status.as_u16(),
            code: &self.code,
            detail: &self.detail,
            order: self.order.as_deref(),
        };
        let mut response = json_response(self.status, PROBLEM_JSON, &body);
        let headers = response.headers_mut();

        if self.status == StatusCode::UNAUTHORIZED {
            headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        headers.extend(self.retry_after_secs.map(|secs| (header::RETRY_AFTER, secs.into())));
        if let Some(cause) = self.cause {
            response.extensions_mut().insert(cause);
        }
        response
    }
}
