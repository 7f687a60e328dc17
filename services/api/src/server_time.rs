//! The server's clock.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::scalars::Time;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ServerTime {
    pub now: Time,
    pub unix_ms: i64,
}
