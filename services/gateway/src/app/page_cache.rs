//! Pages of the list of sales. All who ask within a second share one copy, so a slow reader costs no
//! memory of its own.

use std::{
    io::Read,
    sync::{Arc, OnceLock},
    time::Duration,
};

use bytes::Bytes;
use flate2::{Compression, read::GzEncoder};
use moka::sync::Cache;

use crate::sale::Rendered;

const MAX_BYTES: u64 = 16 << 20;
const KEEP_FOR: Duration = Duration::from_secs(3);

/// A body that is the same for everybody, compressed the first time that somebody can take it so.
pub struct SharedBody {
    pub plain: Rendered,
    gzipped: OnceLock<Rendered>,
}

impl SharedBody {
    pub fn new(content: Bytes) -> Self {
        Self { plain: Rendered::new(content), gzipped: OnceLock::new() }
    }

    pub fn gzipped(&self) -> &Rendered {
        self.gzipped.get_or_init(|| {
            let mut bytes = Vec::new();
            // Reading from memory cannot fail.
            let _ =
                GzEncoder::new(&*self.plain.body, Compression::default()).read_to_end(&mut bytes);
            Rendered::new(bytes.into())
        })
    }
}

pub struct PageCache<K> {
    by_key: Cache<K, Arc<SharedBody>>,
    /// A page that comes out as before is the same copy as before.
    by_etag: Cache<Vec<u8>, Arc<SharedBody>>,
}

fn weight<K>(_: &K, body: &Arc<SharedBody>) -> u32 {
    body.plain.body.len().max(1_024).try_into().unwrap_or(u32::MAX)
}

impl<K: std::hash::Hash + Eq + Send + Sync + 'static> Default for PageCache<K> {
    fn default() -> Self {
        Self {
            by_key: Cache::builder()
                .max_capacity(MAX_BYTES)
                .weigher(weight)
                .time_to_live(KEEP_FOR)
                .build(),
            by_etag: Cache::builder()
                .max_capacity(MAX_BYTES)
                .weigher(weight)
                .time_to_idle(KEEP_FOR)
                .build(),
        }
    }
}

impl<K: std::hash::Hash + Eq + Send + Sync + 'static> PageCache<K> {
    pub fn get_or_render(&self, key: K, render: impl FnOnce() -> Vec<u8>) -> Arc<SharedBody> {
        self.by_key.get_with(key, || {
            let body = SharedBody::new(render().into_boxed_slice().into());
            self.by_etag.get_with(body.plain.etag.as_bytes().to_vec(), || Arc::new(body))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_is_rendered_once_for_its_key_and_kept_once_for_its_content() {
        let cache = PageCache::default();
        let first = cache.get_or_render(1, || b"same".into());
        assert!(Arc::ptr_eq(&first, &cache.get_or_render(1, || b"not asked for".into())));
        assert!(Arc::ptr_eq(&first, &cache.get_or_render(2, || b"same".into())));
        assert_eq!(cache.get_or_render(3, || b"other".into()).plain.body, "other");
    }
}
