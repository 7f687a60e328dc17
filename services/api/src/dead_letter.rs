//! Queue messages that could not be read.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::scalars::Time;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = DeadLetter)]
pub struct DeadLetterView {
    /// The queue that it came from.
    pub queue: String,
    /// `rejected` if it could not be read, or `delivery_limit`.
    pub reason: String,
    pub at: Option<Time>,
    pub bytes: usize,
    /// In base64. A kill message names its buyers.
    pub body: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct DeadLetters {
    /// The oldest hundred.
    pub items: Vec<DeadLetterView>,
    pub total: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Discarded {
    pub discarded: u32,
}
