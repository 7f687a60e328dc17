//! A "no" is an outcome, not a failure: the request was understood, and a rule is against it.

use std::borrow::Cow;

use crate::order::Order;

type Text = Cow<'static, str>;

/// Each text reaches the client. It starts with the field's name and a colon if it is about one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// A value is wrong.
    #[error("{0}")]
    Invalid(Text),
    /// Holds what was looked for, such as `order`.
    #[error("there is no such {0}")]
    NotFound(Text),
    /// Not for this caller.
    #[error("{detail}")]
    Forbidden { code: &'static str, detail: &'static str },
    /// Not in the present state. Clients act on `code`.
    #[error("{detail}")]
    Conflict { code: Text, detail: Text },
    #[error("{}", Self::HAS_ANOTHER_ORDER)]
    AlreadyOrdered(Box<Order>),
}

impl Refusal {
    pub const HAS_ANOTHER_ORDER: &str = "the buyer has another order in this sale";

    pub fn invalid(detail: impl Into<Text>) -> Self {
        Self::Invalid(detail.into())
    }

    pub const fn not_found(what: &'static str) -> Self {
        Self::NotFound(Cow::Borrowed(what))
    }

    pub const fn forbidden(code: &'static str, detail: &'static str) -> Self {
        Self::Forbidden { code, detail }
    }

    pub fn conflict(code: &'static str, detail: impl Into<Text>) -> Self {
        Self::Conflict { code: code.into(), detail: detail.into() }
    }

    pub fn called_off() -> Self {
        Self::conflict("called_off", "the sale has been called off")
    }

    pub fn wrong_status(detail: impl Into<Text>) -> Self {
        Self::conflict("wrong_status", detail)
    }

    /// The stable name that the API gives it.
    pub fn code(&self) -> &str {
        if let Self::Conflict { code, .. } = self { code } else { self.label() }
    }

    /// Its code, for a metric. Codes that come from another service are lumped together, so that
    /// there is a limit to how many there are.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Invalid(_) => "invalid_request",
            Self::NotFound(_) => "not_found",
            Self::Forbidden { code, .. } => code,
            Self::Conflict { code: Cow::Borrowed(code), .. } => code,
            Self::Conflict { .. } => "conflict",
            Self::AlreadyOrdered(_) => "already_ordered",
        }
    }

    /// Puts `path` before the field that the refusal names.
    pub fn within(self, path: &str) -> Self {
        match self {
            Self::Invalid(detail) => Self::invalid(format!("{path}{detail}")),
            Self::Conflict { code, detail } => {
                Self::Conflict { code, detail: format!("{path}{detail}").into() }
            }
            other => other,
        }
    }
}
