//! The body of an error, as RFC 9457 has it.

use serde::Serialize;
use utoipa::ToSchema;

use crate::order::OrderView;

#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = Problem)]
pub struct ProblemBody<'a> {
    pub title: &'a str,
    pub status: u16,
    /// Stable, for programs.
    #[schema(example = "sold_out")]
    pub code: &'a str,
    /// For people: the cause, and the field if there is one.
    pub detail: &'a str,
    /// With `already_ordered`, the order that the buyer has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<&'a OrderView>,
}
