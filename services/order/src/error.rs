//! What can go wrong in a call, and the gRPC status for each.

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
