//! What the two channels have in common.

use async_trait::async_trait;
use seckill_domain::{Order, Sale};
use seckill_proto::Channel;

use crate::delivery::Notice;

/// The texts hold no personal data: a server's own words are left out, as they name the address.
#[derive(Debug, PartialEq, Eq)]
pub enum SendError {
    /// This delivery will never be taken.
    Refused(String),
    /// This one may be taken later; others may be now.
    Later(String),
    /// Nothing is being taken. This one may have got through.
    Unreachable(String),
}

/// Fetched only at the time of sending, so that the delivery table holds nothing personal.
pub struct Subject<'a> {
    pub sale: &'a Sale,
    /// With its status, version and `refund_due` as the event left them.
    pub order: Order,
}

#[async_trait]
pub trait Transport: Send + Sync {
    fn channel(&self) -> Channel;

    /// `false` if there is nobody to send it to. A notice about an account has no `subject`.
    async fn send(&self, notice: &Notice, subject: Option<Subject<'_>>) -> Result<bool, SendError>;
}
