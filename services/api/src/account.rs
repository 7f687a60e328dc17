//! Local accounts and their sessions.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::scalars::Time;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Registration {
    /// Compared without case or surrounding spaces.
    pub email: String,
    #[schema(min_length = 8, max_length = 1024)]
    pub password: String,
    pub name: Option<String>,
    /// For mails, such as `zh-CN`. By default, the first in `Accept-Language`.
    pub locale: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Account)]
pub struct AccountView {
    pub id: String,
    pub email: String,
    pub name: String,
    /// Whether the owner has shown that the address is theirs.
    pub verified: bool,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
pub struct Address {
    pub email: String,
}

#[derive(Deserialize, ToSchema)]
pub struct Token {
    /// From the mail.
    pub token: String,
}

#[derive(Deserialize, ToSchema)]
pub struct Reset {
    /// From the mail.
    pub token: String,
    pub password: String,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Credentials {
    pub email: String,
    pub password: String,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Session {
    pub token: String,
    pub expires_at: Time,
}

#[derive(Deserialize, ToSchema)]
pub struct CodeRequest {
    pub email: String,
    /// For a new account's mails. By default, the first in `Accept-Language`.
    pub locale: Option<String>,
}

#[derive(Deserialize, ToSchema)]
pub struct CodeSignIn {
    pub email: String,
    /// From the mail.
    pub code: String,
}

#[derive(Deserialize, ToSchema)]
pub struct PageCodeSignIn {
    pub email: String,
    /// From the mail.
    pub code: String,
    /// Also joins the identity with which this browser has just come from a provider.
    #[serde(default)]
    pub join: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = SignIn)]
pub struct SignInView {
    pub at: Time,
    /// The client's IP address.
    pub address: String,
    /// Its `User-Agent`.
    pub device: String,
    /// `password`, `code`, `shop`, or `oidc:` and a provider's id.
    pub method: String,
}

/// The latest 100 of the last 90 days, newest first.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct SignIns {
    pub items: Vec<SignInView>,
}
