//! Errors as RFC 9457 problems. Every status of a refusal is chosen here.

use std::borrow::Cow;

use axum::{
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use seckill_platform::grpc;
use serde::Serialize;
use tonic::Code;
use utoipa::ToSchema;

use super::views::{OrderView, json_response};
use crate::{
    Unavailable,
    desk::{ChangeError, SaleState},
    identity::SignInError,
};

pub const PROBLEM_JSON: &str = "application/problem+json";

pub type Answer<T> = Result<T, Problem>;

pub struct Problem {
    status: StatusCode,
    code: Cow<'static, str>,
    detail: Cow<'static, str>,
    order: Option<Box<OrderView>>,
    cause: Option<Unavailable>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Problem)]
pub struct ProblemBody<'a> {
    title: &'a str,
    status: u16,
    /// Stable, for programs.
    #[schema(example = "sold_out")]
    code: &'a str,
    /// For people: the cause, and the field if there is one.
    detail: &'a str,
    /// With `already_ordered`, the order that the buyer has.
    #[serde(skip_serializing_if = "Option::is_none")]
    order: Option<&'a OrderView>,
}

impl Problem {
    fn new(
        status: StatusCode,
        code: impl Into<Cow<'static, str>>,
        detail: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self { status, code: code.into(), detail: detail.into(), order: None, cause: None }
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

    pub fn invalid_pass() -> Self {
        let detail =
            "pass: it has expired, or is not this buyer's for this sale; ask for a new one";
        Self::forbidden("invalid_pass", detail)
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

    pub fn conflict(
        code: impl Into<Cow<'static, str>>,
        detail: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self::new(StatusCode::CONFLICT, code, detail)
    }

    /// The refusal of a sale that is not open.
    pub fn closed(state: SaleState) -> Self {
        match state {
            SaleState::Upcoming => Self::conflict("not_started", "the sale has not started"),
            SaleState::Paused => Self::conflict("paused", "the sale is paused"),
            SaleState::Ended => Self::conflict("ended", "the sale has ended"),
            SaleState::Open | SaleState::SoldOut => Self::conflict("sold_out", "no unit is left"),
        }
    }

    pub fn already_ordered(order: OrderView) -> Self {
        let detail = "the buyer has an order in this sale, of another variant or quantity";
        Self { order: Some(Box::new(order)), ..Self::conflict("already_ordered", detail) }
    }

    pub fn status(&self) -> StatusCode {
        self.status
    }

    pub fn is_about(&self, field: &str) -> bool {
        self.detail.split_once(':').is_some_and(|(named, _)| named == field)
    }

    /// For counting; codes that come from the order service are lumped together.
    pub fn label(&self) -> &'static str {
        match self.code {
            Cow::Borrowed(code) => code,
            Cow::Owned(_) => "conflict",
        }
    }
}

impl From<Unavailable> for Problem {
    fn from(error: Unavailable) -> Self {
        let detail = format!("{}; try again in a moment", error.summary);
        Self {
            cause: Some(error),
            ..Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", detail)
        }
    }
}

impl From<SignInError> for Problem {
    fn from(error: SignInError) -> Self {
        match error {
            SignInError::Refused(detail) => Self::unauthenticated(detail),
            SignInError::Unavailable(error) => error.into(),
        }
    }
}

impl From<ChangeError> for Problem {
    fn from(error: ChangeError) -> Self {
        match error {
            ChangeError::Refused(status) => status.into(),
            ChangeError::Unavailable(error) => error.into(),
        }
    }
}

impl From<tonic::Status> for Problem {
    fn from(status: tonic::Status) -> Self {
        let detail = status.message().to_owned();
        match (status.code(), grpc::conflict_code(&status)) {
            (Code::InvalidArgument, _) => Self::invalid(detail),
            (Code::NotFound, _) => Self::new(StatusCode::NOT_FOUND, "not_found", detail),
            (_, Some(code)) => Self::conflict(code.to_owned(), detail),
            _ => Unavailable::from(status).into(),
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
        if let Some(cause) = self.cause {
            headers.insert(header::RETRY_AFTER, HeaderValue::from_static("1"));
            response.extensions_mut().insert(cause);
        }
        response
    }
}
