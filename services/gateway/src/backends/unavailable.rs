use std::{fmt::Display, sync::Arc};

/// Something that the gateway relies on failed, or is full. Asking again later may work.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{summary}: {cause}")]
pub struct Unavailable {
    /// For clients.
    pub summary: &'static str,
    /// For the log.
    pub cause: Arc<str>,
}

impl Unavailable {
    pub fn new(summary: &'static str, cause: impl Display) -> Self {
        Self { summary, cause: format!("{cause:#}").into() }
    }

    pub fn busy(limit: &'static str) -> Self {
        Self::new("the service is at its limit", limit)
    }
}

impl From<tonic::Status> for Unavailable {
    fn from(status: tonic::Status) -> Self {
        let cause = format_args!("{:?}: {}", status.code(), status.message());
        Self::new("the order service cannot answer", cause)
    }
}
