//! What can go wrong in a call, and the gRPC status for each.

use std::ops::RangeInclusive;

use seckill_platform::{database::DatabaseError, grpc};
use seckill_proto::Refusal;
use tonic::{Response, Status};

pub type Result<T> = std::result::Result<T, Error>;
pub type Reply<T> = std::result::Result<Response<T>, Status>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The text names the field and reaches the client.
    #[error("{0}")]
    Invalid(String),
    #[error("there is no such {0}")]
    NotFound(&'static str),
    #[error("{detail}")]
    Conflict { code: &'static str, detail: String },
    #[error("too many {0} at once")]
    Busy(&'static str),
    #[error(transparent)]
    Database(#[from] DatabaseError),
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        let text = error.to_string();
        match error {
            Error::Invalid(_) => Self::invalid_argument(text),
            Error::NotFound(_) => Self::not_found(text),
            Error::Conflict { code, .. } => grpc::conflict(code, text),
            Error::Busy(_) => Self::resource_exhausted(text),
            Error::Database(_) => Self::unavailable(format!("database: {text}")),
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = Status::from(error);
        let conflict = grpc::conflict_code(&status).unwrap_or_default().to_owned();
        Self { status: status.code().into(), conflict, detail: status.message().to_owned() }
    }
}

impl Error {
    pub fn conflict(code: &'static str, detail: impl Into<String>) -> Self {
        Self::Conflict { code, detail: detail.into() }
    }

    /// Puts `path` before the field that the error names.
    pub fn within(self, path: &str) -> Self {
        match self {
            Self::Invalid(detail) => Self::Invalid(format!("{path}{detail}")),
            Self::Conflict { code, detail } => {
                Self::Conflict { code, detail: format!("{path}{detail}") }
            }
            other => other,
        }
    }
}

pub fn reply<T>(result: Result<T>) -> Reply<T> {
    Ok(Response::new(result?))
}

pub fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Invalid(otherwise())) }
}

pub fn require_in(field: &str, value: i64, range: RangeInclusive<i64>) -> Result<()> {
    require(range.contains(&value), || {
        format!("{field}: must be from {} to {}, not {value}", range.start(), range.end())
    })
}

pub fn require_at_most(field: &str, text: &str, max_chars: usize) -> Result<()> {
    require(text.chars().count() <= max_chars, || {
        format!("{field}: must have at most {max_chars} characters")
    })
}

/// Text that goes into subjects and tables.
pub fn require_line(field: &str, text: &str, max_chars: usize) -> Result<()> {
    require(!text.contains(char::is_control), || {
        format!("{field}: must be one line, without control characters")
    })?;
    require_at_most(field, text, max_chars)
}

pub fn require_filled_line(field: &str, text: &str, max_chars: usize) -> Result<()> {
    require(!text.trim().is_empty(), || format!("{field}: must not be empty"))?;
    require_line(field, text, max_chars)
}

/// Gateways ask for one row more than a page holds, to learn whether another page follows.
pub fn require_page_limit(limit: i64) -> Result<()> {
    require_in("limit", limit, 1..=seckill_proto::MAX_PAGE as i64 + 1)
}

pub fn require_page_of_ids(ids: &[i64]) -> Result<()> {
    require_in("ids", ids.len() as i64, 0..=seckill_proto::MAX_PAGE as i64)
}
