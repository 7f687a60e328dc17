//! Alipay's desktop and mobile web payment, in its mode with public keys.

mod client;
mod keys;
mod provider;

pub use keys::AlipayKeys;
pub use provider::Alipay;
