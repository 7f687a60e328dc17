//! Standard Webhooks signatures, for what passes between seckill and the shop.

use std::sync::Arc;

use anyhow::{Context, ensure};
use aws_lc_rs::hmac;
use base64::{Engine, engine::general_purpose::STANDARD};
use http::HeaderMap;
pub use standardwebhooks::{HEADER_WEBHOOK_ID, HEADER_WEBHOOK_SIGNATURE, HEADER_WEBHOOK_TIMESTAMP};
use standardwebhooks::{Webhook, WebhookError};

/// 16 bytes, in base64.
const MIN_SECRET_CHARS: usize = 22;

#[derive(Clone)]
pub struct SigningKey {
    current: Arc<Key>,
    previous: Option<Arc<Key>>,
}

struct Key {
    verifier: Webhook,
    /// The crate's own SHA-256 is several times slower, and every order is signed at least twice.
    signer: hmac::Key,
}

impl Key {
    fn new(secret: &str) -> Option<Self> {
        let bytes = STANDARD.decode(secret.strip_prefix("whsec_").unwrap_or(secret)).ok()?;
        Some(Self {
            verifier: Webhook::new(secret).ok()?,
            signer: hmac::Key::new(hmac::HMAC_SHA256, &bytes),
        })
    }

    fn sign(&self, id: &str, timestamp_secs: i64, payload: &str) -> String {
        let signed = format!("{id}.{timestamp_secs}.{payload}");
        format!("v1,{}", STANDARD.encode(hmac::sign(&self.signer, signed.as_bytes())))
    }
}

impl SigningKey {
    pub fn new(secret: &str) -> anyhow::Result<Self> {
        let form = "it must be whsec_ and 16 bytes or more in base64: `echo whsec_$(openssl rand -base64 32)`";
        ensure!(secret.trim_start_matches("whsec_").len() >= MIN_SECRET_CHARS, form);
        Ok(Self { current: Arc::new(Key::new(secret).context(form)?), previous: None })
    }

    pub fn or_previous(self, previous: Option<Self>) -> Self {
        Self { previous: previous.map(|key| key.current), ..self }
    }

    /// For a `webhook-signature` header, which may list several: the receiver may have either key.
    pub fn sign_with_each(&self, id: &str, timestamp_secs: i64, payload: &str) -> String {
        let keys = [&self.current].into_iter().chain(&self.previous);
        keys.map(|key| key.sign(id, timestamp_secs, payload)).collect::<Vec<_>>().join(" ")
    }

    /// `v1,` and the HMAC-SHA256 of `id.timestamp.payload`, in base64.
    pub fn sign(&self, id: &str, timestamp_secs: i64, payload: &str) -> String {
        self.current.sign(id, timestamp_secs, payload)
    }

    pub fn verify(&self, headers: &HeaderMap, body: &[u8]) -> Result<(), &'static str> {
        let stale = "webhook-timestamp is more than 5 minutes from the server's time";
        // The crate's own subtraction overflows on a very negative time.
        if headers
            .get(HEADER_WEBHOOK_TIMESTAMP)
            .is_some_and(|time| time.as_bytes().starts_with(b"-"))
        {
            return Err(stale);
        }
        if self.previous.as_ref().is_some_and(|key| key.verifier.verify(body, headers).is_ok()) {
            return Ok(());
        }
        self.current.verifier.verify(body, headers).map_err(|error| match error {
            WebhookError::TimestampTooOldError | WebhookError::FutureTimestampError => stale,
            WebhookError::MissingHeader(_) => {
                "send webhook-id, webhook-timestamp and webhook-signature"
            }
            _ => "webhook-signature does not match",
        })
    }
}
