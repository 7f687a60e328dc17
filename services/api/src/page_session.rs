//! Signing in to the storefront and the console, with a cookie.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{operator::OperatorView, scalars::Time};

#[derive(Deserialize, ToSchema)]
pub struct Arrival {
    /// A JWT from the shop. The sign-in ends when it expires, or after a day.
    pub token: String,
    /// Whether `token` may sign out another buyer. Anybody can send a link with a token of their own.
    #[serde(default)]
    pub replace: bool,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct PageSession {
    #[schema(required)]
    pub buyer: Option<PageBuyer>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct PageBuyer {
    pub email: Option<String>,
    /// Known for a JWT.
    pub expires_at: Option<Time>,
}

#[derive(Deserialize, ToSchema)]
pub struct OperatorSignIn {
    pub token: String,
}

#[derive(Serialize, ToSchema)]
pub struct OperatorSession {
    #[schema(required)]
    pub operator: Option<OperatorView>,
}
