//! Who a request is from: a buyer with a session or with the shop's JWT, or an operator.

mod buyers;
mod credential;
mod key_set;
mod oidc;
mod oidc_flow;
mod oidc_provider;
mod roster;
mod shop_tokens;

pub use buyers::{Identity, PAGE_SESSION_LASTS, SESSION_LASTS, SignedIn};
pub use credential::{Credential, if_signed_in};
pub use key_set::KeySet;
pub use oidc::{FLOW_LASTS, Oidc};
pub use oidc_flow::Flow;
pub use oidc_provider::{OidcProvider, OidcSettings};
pub use roster::{CONSOLE_SESSION_LASTS, Roster, new_token};
pub use shop_tokens::{SharedKey, ShopTokens, claims_of, expiry_ms_of};
