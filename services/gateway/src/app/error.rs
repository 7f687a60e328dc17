//! Why a use case has no result.

use std::time::Duration;

use seckill_domain::Refusal;

use crate::backends::{Unavailable, order_client::CallError};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug)]
pub enum Error {
    Refused(Refusal),
    /// The text tells the client why.
    Unauthenticated(&'static str),
    RateLimited {
        detail: &'static str,
        retry_after: Duration,
    },
    Unavailable(Unavailable),
}

impl Error {
    /// The code to count it under.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Refused(refusal) => refusal.label(),
            Self::Unauthenticated(_) => "unauthenticated",
            Self::RateLimited { .. } => "rate_limited",
            Self::Unavailable(_) => "unavailable",
        }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Unavailable> for Error {
    fn from(error: Unavailable) -> Self {
        Self::Unavailable(error)
    }
}

impl From<CallError> for Error {
    fn from(error: CallError) -> Self {
        match error {
            CallError::Refused(refusal) => Self::Refused(refusal),
            CallError::Unavailable(error) => Self::Unavailable(error),
        }
    }
}
