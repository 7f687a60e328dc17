//! Argon2id, off the async threads and a few at a time: each hash takes 19 MiB and a core.

use std::{num::NonZero, sync::Arc, thread};

use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use seckill_domain::Refusal;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::error::{Error, Result};

const MAX_WAITING_HASHES: usize = 512;
const BUSY: Error = Error::Busy("sign-ins");

pub struct Hasher {
    running: Arc<Semaphore>,
    waiting: Semaphore,
}

impl Default for Hasher {
    fn default() -> Self {
        // Half of the cores stay free for commits.
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        Self {
            running: Arc::new(Semaphore::new(cores.div_ceil(2))),
            waiting: Semaphore::new(MAX_WAITING_HASHES),
        }
    }
}

/// A slot in the queue of those who wait for a hash.
pub struct QueueSlot<'a> {
    running: &'a Arc<Semaphore>,
    _waiting: SemaphorePermit<'a>,
}

impl Hasher {
    pub fn queue_slot(&self) -> Result<QueueSlot<'_>> {
        Ok(QueueSlot {
            running: &self.running,
            _waiting: self.waiting.try_acquire().map_err(|_| BUSY)?,
        })
    }
}

impl QueueSlot<'_> {
    pub async fn hash(&self, password: String) -> Result<String> {
        let hash = self.run(move || Argon2::default().hash_password(password.as_bytes())).await?;
        let hash = hash.map_err(|error| Refusal::invalid(format!("password: {error}")))?;
        Ok(hash.to_string())
    }

    /// Takes as long without a stored hash as with one, so that timing gives no address away.
    pub async fn verify(&self, password: String, stored: Option<String>) -> Result<bool> {
        self.run(move || match stored.and_then(|text| PasswordHash::new(&text).ok()) {
            Some(hash) => Argon2::default().verify_password(password.as_bytes(), &hash).is_ok(),
            None => {
                let _ = std::hint::black_box(Argon2::default().hash_password(password.as_bytes()));
                false
            }
        })
        .await
    }

    async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        let permit = self.running.clone().acquire_owned().await.map_err(|_| BUSY)?;
        // The thread keeps the permit: it runs on even if the caller hangs up.
        let task = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            work()
        });
        task.await.map_err(|_| BUSY)
    }
}
