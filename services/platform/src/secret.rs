//! The secret that all services share, and the keys derived from it.

use std::{fmt, str::FromStr, sync::Arc};

pub const MIN_SECRET_BYTES: usize = 32;

/// 256 random bits, in hexadecimal.
pub fn generate() -> String {
    format!("{:032x}{:032x}", rand::random::<u128>(), rand::random::<u128>())
}

#[derive(Clone)]
pub struct Secret {
    current: String,
    /// Accepted too, while the secret is being replaced.
    previous: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("it has {0} bytes and needs {MIN_SECRET_BYTES} or more; `openssl rand -hex 32` makes one")]
pub struct TooShort(usize);

impl Secret {
    pub fn or_previous(self, previous: Option<Self>) -> Self {
        Self { previous: previous.map(|secret| secret.current), ..self }
    }

    /// For one purpose. They tell nothing about the secret or other keys.
    pub fn keys(&self, purpose: &'static str) -> Keys {
        let derive = |secret: &String| blake3::derive_key(purpose, secret.as_bytes());
        Keys { current: derive(&self.current), previous: self.previous.as_ref().map(derive) }
    }
}

#[derive(Clone)]
pub struct Keys {
    current: [u8; 32],
    previous: Option<[u8; 32]>,
}

impl Keys {
    pub(crate) fn each(&self) -> impl Iterator<Item = &[u8; 32]> {
        [&self.current].into_iter().chain(&self.previous)
    }

    pub fn sign(&self, message: &[u8]) -> blake3::Hash {
        blake3::keyed_hash(&self.current, message)
    }

    /// In constant time.
    pub fn have_signed(&self, message: &[u8], signature: &[u8]) -> bool {
        self.each().any(|key| blake3::keyed_hash(key, message) == *signature)
    }

    pub fn have_signed_hex(&self, message: &[u8], signature: &str) -> bool {
        blake3::Hash::from_hex(signature)
            .is_ok_and(|hash| self.have_signed(message, hash.as_bytes()))
    }
}

impl FromStr for Secret {
    type Err = TooShort;

    fn from_str(text: &str) -> Result<Self, TooShort> {
        if text.len() < MIN_SECRET_BYTES {
            return Err(TooShort(text.len()));
        }
        Ok(Self { current: text.to_owned(), previous: None })
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Secret(..)")
    }
}

/// Bearer tokens to compare another with, in constant time.
#[derive(Clone)]
pub struct ExpectedToken(Arc<[blake3::Hash]>);

impl ExpectedToken {
    pub fn one_of(tokens: Vec<String>) -> Self {
        Self(tokens.iter().map(|token| blake3::hash(token.as_bytes())).collect())
    }

    pub fn matches(&self, offered: &[u8]) -> bool {
        self.0.contains(&blake3::hash(offered))
    }
}
