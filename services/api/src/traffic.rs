//! A sale's purchases over time.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::scalars::Time;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Traffic {
    pub from: Time,
    /// 1 for a window of up to two minutes.
    pub step_secs: i64,
    /// New orders in each step.
    pub accepted: Vec<i64>,
    /// Refused passes and purchases in each step.
    pub refused: Vec<i64>,
    /// The window's refusals, by error code.
    pub reasons: BTreeMap<String, i64>,
}
