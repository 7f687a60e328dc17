//! The limits of a route, and the check that a request passes before its handler runs.

use std::sync::Arc;

use seckill_platform::metrics::{Counters, Metrics};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::{body::MAX_BODY_BYTES, problem::Answer};
use crate::{
    app::limits::{Limits, Origin},
    backends::Unavailable,
};

/// What a request costs. Each class has a concurrency limit of its own, so that a flood of one
/// class is refused without starving the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Purchase,
    /// Polls and changes, which are batched.
    Order,
    Callback,
    Password,
    /// Each is a query of its own.
    Account,
    Operator,
    Picture,
    /// Answered from memory, so it needs no concurrency limit.
    Memory,
}

/// The metric's label and the most requests at once, in the order of [`Class`].
const CONCURRENCY_LIMITS: [(&str, usize); Class::Memory as usize] = [
    ("purchases", 50_000),
    ("orders", 30_000),
    ("callbacks", 10_000),
    ("passwords", 512),
    ("accounts", 1_024),
    ("operators", 1_024),
    ("pictures", 10_000),
];

#[derive(Clone, Copy, Debug)]
pub struct RouteLimits {
    pub class: Class,
    /// Whether a request counts against the rate limit of its address.
    pub is_rate_limited: bool,
    pub max_body_bytes: usize,
}

impl RouteLimits {
    pub fn new(class: Class, is_rate_limited: bool) -> Self {
        Self { class, is_rate_limited, max_body_bytes: MAX_BODY_BYTES }
    }
}

pub struct Admission {
    rate_limits: Arc<Limits>,
    permits: [Semaphore; CONCURRENCY_LIMITS.len()],
    shed: Counters,
}

impl Admission {
    pub fn new(rate_limits: Arc<Limits>, metrics: &Metrics) -> Self {
        Self {
            rate_limits,
            permits: CONCURRENCY_LIMITS.map(|(_, most)| Semaphore::new(most)),
            shed: metrics.counters("requests_shed", "Refused by a concurrency limit", "kind"),
        }
    }

    /// The caller keeps the permit until the request has its answer.
    pub fn admit(
        &self,
        limits: RouteLimits,
        origin: Origin,
    ) -> Answer<Option<SemaphorePermit<'_>>> {
        if limits.is_rate_limited {
            self.rate_limits.check_address(origin)?;
        }
        let Some(permits) = self.permits.get(limits.class as usize) else { return Ok(None) };
        permits.try_acquire().map(Some).map_err(|_| {
            let (label, _) = CONCURRENCY_LIMITS[limits.class as usize];
            self.shed.add(label, 1);
            Unavailable::busy(label).into()
        })
    }
}
