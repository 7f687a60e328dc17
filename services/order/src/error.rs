//! Why a use case did not happen.

use seckill_domain::Refusal;
use seckill_platform::database::DatabaseError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A rule is against it, and asking again will not help.
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("too many {0} at once")]
    Busy(&'static str),
    #[error(transparent)]
    Database(#[from] DatabaseError),
}

impl Error {
    /// Puts `path` before the field that a refusal names.
    pub fn within(self, path: &str) -> Self {
        match self {
            Self::Refused(refusal) => refusal.within(path).into(),
            other => other,
        }
    }
}
