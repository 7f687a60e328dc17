//! The secret that all services share, and the keys derived from it.

use std::{fmt, str::FromStr};

pub const MIN_SECRET_BYTES: usize = 32;

#[derive(Clone)]
pub struct Secret(String);

#[derive(Debug, thiserror::Error)]
#[error("it has {0} bytes and needs {MIN_SECRET_BYTES} or more; `openssl rand -hex 32` makes one")]
pub struct TooShort(usize);

impl Secret {
    /// A key for one purpose, which tells nothing about the secret or the other keys.
    pub fn derive_key(&self, purpose: &'static str) -> [u8; 32] {
        blake3::derive_key(purpose, self.0.as_bytes())
    }
}

impl FromStr for Secret {
    type Err = TooShort;

    fn from_str(text: &str) -> Result<Self, TooShort> {
        if text.len() < MIN_SECRET_BYTES {
            return Err(TooShort(text.len()));
        }
        Ok(Self(text.to_owned()))
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Secret(..)")
    }
}

/// A bearer token to compare others with, in constant time.
#[derive(Clone)]
pub struct ExpectedToken(blake3::Hash);

impl ExpectedToken {
    pub fn new(token: &[u8]) -> Self {
        Self(blake3::hash(token))
    }

    pub fn matches(&self, offered: &[u8]) -> bool {
        self.0 == blake3::hash(offered)
    }
}
