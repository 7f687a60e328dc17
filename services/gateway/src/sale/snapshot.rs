//! A snapshot is never changed, only replaced, so what is rendered from it stays true.

use std::{ops::Deref, sync::OnceLock};

use axum::http::HeaderValue;
use bytes::Bytes;
use seckill_domain::SaleSnapshot;

/// A response that is the same for everybody.
#[derive(Clone)]
pub struct Rendered {
    pub body: Bytes,
    pub etag: HeaderValue,
}

impl Rendered {
    /// The ETag is a hash of the body, so all gateways agree on it.
    pub fn new(body: Bytes) -> Self {
        let etag = format!("\"{}\"", &blake3::hash(&body).to_hex()[..24]);
        Self { body, etag: HeaderValue::try_from(etag).unwrap_or(HeaderValue::from_static("\"\"")) }
    }
}

pub struct CachedSnapshot {
    snapshot: SaleSnapshot,
    /// By state, the one thing that changes with time alone.
    rendered: [OnceLock<Rendered>; 5],
}

impl From<SaleSnapshot> for CachedSnapshot {
    fn from(snapshot: SaleSnapshot) -> Self {
        Self { snapshot, rendered: Default::default() }
    }
}

impl Deref for CachedSnapshot {
    type Target = SaleSnapshot;

    fn deref(&self) -> &SaleSnapshot {
        &self.snapshot
    }
}

impl CachedSnapshot {
    pub fn rendered(&self, now_ms: i64, render: impl FnOnce() -> Rendered) -> &Rendered {
        self.rendered[self.state(now_ms) as usize].get_or_init(render)
    }
}
