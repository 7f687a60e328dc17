//! The public keys at the shop's JWKS address, kept fresh as they rotate.

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use arc_swap::ArcSwapOption;
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use jsonwebtoken::{
    DecodingKey,
    jwk::{AlgorithmParameters, Jwk, PublicKeyUse},
};
use seckill_platform::{http_client, retry::Outage};
use serde::Deserialize;
use tokio::sync::{Notify, watch};

use crate::backends::Unavailable;

/// How long a key that the shop has withdrawn may still be accepted.
const REFRESH_EVERY: Duration = Duration::from_secs(300);
/// Tokens with unknown key ids cause no more fetches than this.
const FETCH_AT_MOST_EVERY: Duration = Duration::from_secs(2);
const FETCH_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_DOCUMENT_BYTES: usize = 1 << 20;

type Keys = Vec<(Option<String>, DecodingKey)>;

pub struct KeySet {
    http: reqwest::Client,
    url: String,
    /// The last that were fetched, which stay while the address is away.
    keys: ArcSwapOption<Keys>,
    wanted: Notify,
    /// Whether the last fetch worked.
    fetched: watch::Sender<bool>,
}

#[derive(Deserialize)]
struct Document {
    keys: Vec<serde_json::Value>,
}

/// Providers pad their numbers, or lead them with Java's sign byte. The crate takes neither.
fn with_plain_numbers(mut key: serde_json::Value) -> Option<serde_json::Value> {
    for (name, least_bytes) in [("n", 0_usize), ("e", 0), ("x", 32), ("y", 32)] {
        let Some(text) = key.get(name).and_then(|number| number.as_str()) else { continue };
        let bytes = URL_SAFE_NO_PAD
            .decode(text.trim_end_matches('=').replace('+', "-").replace('/', "_"))
            .ok()?;
        let digits: Vec<u8> = bytes.into_iter().skip_while(|byte| *byte == 0).collect();
        let zeros = vec![0; least_bytes.saturating_sub(digits.len())];
        key[name] = URL_SAFE_NO_PAD.encode([zeros, digits].concat()).into();
    }
    Some(key)
}

impl KeySet {
    pub fn new(url: &str) -> anyhow::Result<Self> {
        let http = http_client::builder(url)
            .timeout(FETCH_TIMEOUT)
            .https_only(url.starts_with("https"))
            .build()?;
        Ok(Self {
            http,
            url: url.to_owned(),
            keys: ArcSwapOption::empty(),
            wanted: Notify::new(),
            fetched: watch::Sender::new(false),
        })
    }

    /// The keys with this id, or all of them for a token that names none.
    pub(super) async fn candidates(
        &self,
        key_id: Option<&str>,
    ) -> Result<Vec<DecodingKey>, Unavailable> {
        let known = || -> Vec<DecodingKey> {
            let keys = self.keys.load();
            let named = keys
                .iter()
                .flat_map(|keys| keys.iter())
                .filter(|(id, _)| key_id.is_none() || id.as_deref() == key_id);
            named.map(|(_, key)| key.clone()).collect()
        };
        let found = known();
        if !found.is_empty() {
            return Ok(found);
        }
        let mut fetches = self.fetched.subscribe();
        self.wanted.notify_one();
        let _ = fetches.changed().await;
        let found = known();
        if found.is_empty() && !*fetches.borrow() {
            return Err(Unavailable::new("the shop's keys cannot be fetched", "SECKILL_JWKS_URL"));
        }
        Ok(found)
    }

    /// A shop may put a new key under the old id, or use no ids.
    pub(super) fn refresh_soon(&self) {
        self.wanted.notify_one();
    }

    pub(crate) async fn keep_fresh(self: Arc<Self>) {
        let mut outage = Outage::of("the shop's keys");
        loop {
            let keys = outage.observe(self.fetch().await);
            let worked = keys.is_some();
            if let Some(keys) = keys {
                self.keys.store(Some(Arc::new(keys)));
            }
            self.fetched.send_replace(worked);
            tokio::time::sleep(FETCH_AT_MOST_EVERY).await;
            if worked {
                let _ = tokio::time::timeout(REFRESH_EVERY, self.wanted.notified()).await;
            }
        }
    }

    async fn fetch(&self) -> anyhow::Result<Keys> {
        let failed = |error| anyhow::anyhow!(http_client::cause(error));
        let response =
            self.http.get(&self.url).send().await.and_then(reqwest::Response::error_for_status);
        let body = http_client::read_at_most(response.map_err(failed)?, MAX_DOCUMENT_BYTES).await?;
        let document: Document =
            serde_json::from_slice(&body).context("the document is not a JWKS")?;
        // A key of a kind that we do not use must not spoil the others.
        let usable = document.keys.into_iter().filter_map(|key| {
            let jwk: Jwk = serde_json::from_value(with_plain_numbers(key)?).ok()?;
            let is_public = matches!(
                jwk.algorithm,
                AlgorithmParameters::RSA(_) | AlgorithmParameters::EllipticCurve(_)
            );
            let signs = jwk
                .common
                .public_key_use
                .as_ref()
                .is_none_or(|usage| *usage == PublicKeyUse::Signature);
            let key = DecodingKey::from_jwk(&jwk).ok().filter(|_| is_public && signs)?;
            Some((jwk.common.key_id, key))
        });
        Ok(usable.collect())
    }
}
