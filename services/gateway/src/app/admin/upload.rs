//! Reading an operator's file without holding up the sale.

use bytes::Bytes;
use seckill_domain::Refusal;
use seckill_text::{encoding, sale_sheet::without_flags, sheet::FileOptions};
use tokio::sync::Semaphore;

use crate::{app::error::Result, backends::Unavailable};

/// A file at the limits takes a core, and a few hundred MiB.
static READING: Semaphore = Semaphore::const_new(1);

pub struct Upload {
    pub file: Bytes,
    pub encoding: Option<String>,
    pub sheet: Option<String>,
    pub dry_run: bool,
}

pub(super) fn refusal(why: impl ToString) -> Refusal {
    Refusal::invalid(without_flags(&why.to_string()))
}

impl Upload {
    pub(super) async fn read<T: Send + 'static>(
        self,
        read: impl FnOnce(&[u8], FileOptions) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<T> {
        let encoding = self.encoding.as_deref().map(encoding::parse).transpose();
        let encoding = encoding.map_err(|why| Refusal::invalid(format!("encoding: {why}")))?;
        let permit = READING.acquire().await;
        let task = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            read(&self.file, FileOptions { encoding, sheet: self.sheet, country: None })
        });
        let outcome =
            task.await.map_err(|error| Unavailable::new("the file could not be read", error))?;
        Ok(outcome.map_err(|why| refusal(format!("{why:#}")))?)
    }
}
