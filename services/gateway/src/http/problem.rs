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
    challenge::ProofError,
    desk::{ChangeError, SaleState},
    eligibility::Ineligible,
    identity::SignInError,
    limits::LimitError,
};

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
        let detail = "the buyer has another order in this sale";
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
            retry_after_secs: Some(1),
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

impl From<LimitError> for Problem {
    fn from(error: LimitError) -> Self {
        match error {
            LimitError::Exceeded { detail, retry_after } => Self {
                retry_after_secs: Some(retry_after.as_secs() as u32 + 1),
                ..Self::new(StatusCode::TOO_MANY_REQUESTS, "rate_limited", detail)
            },
            LimitError::Unavailable(error) => error.into(),
        }
    }
}

impl From<ProofError> for Problem {
    fn from(error: ProofError) -> Self {
        match error {
            ProofError::Refused(detail) => Self::forbidden("invalid_proof", detail),
            ProofError::Unavailable(error) => error.into(),
        }
    }
}

impl From<Ineligible> for Problem {
    fn from(reason: Ineligible) -> Self {
        let (code, detail) = match reason {
            Ineligible::Blocked => ("blocked", "this buyer may not take part in this sale"),
            Ineligible::TooManyLapses => {
                ("too_many_lapses", "this buyer has left too many orders unpaid in this sale")
            }
            Ineligible::Unverified => {
                ("unverified_email", "this sale needs a verified mail address")
            }
            Ineligible::AccountTooNew => ("account_too_new", "this sale is for older accounts"),
            Ineligible::NotInvited => ("not_invited", "this sale is by invitation"),
            Ineligible::MissingClaim => {
                ("missing_claim", "this sale needs a claim that the buyer's token does not have")
            }
        };
        Self::forbidden(code, detail)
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
        headers.extend(self.retry_after_secs.map(|secs| (header::RETRY_AFTER, secs.into())));
        if let Some(cause) = self.cause {
            response.extensions_mut().insert(cause);
        }
        response
    }
}
