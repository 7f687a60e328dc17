//! The limits of a route, and the check that a request passes before its handler runs.

use std::{collections::HashMap, net::Ipv6Addr, sync::Arc};

use parking_lot::Mutex;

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

/// The requests of one class that are in flight. The first half of the places are anybody's, and cost
/// no counting. Of the others, one address gets a quarter.
struct Places {
    most: usize,
    free: Semaphore,
    by_address: Mutex<HashMap<Ipv6Addr, usize>>,
}

pub struct Place<'a> {
    _permit: SemaphorePermit<'a>,
    counted: Option<(&'a Places, Ipv6Addr)>,
}

#[derive(Debug, PartialEq, Eq)]
enum Full {
    ForAll,
    ForAddress,
}

impl Places {
    fn new(most: usize) -> Self {
        Self { most, free: Semaphore::new(most), by_address: Mutex::default() }
    }

    fn take(&self, address: Option<Ipv6Addr>) -> Result<Place<'_>, Full> {
        let _permit = self.free.try_acquire().map_err(|_| Full::ForAll)?;
        let address = address.filter(|_| self.free.available_permits() < self.most / 2);
        if let Some(address) = address {
            match self.by_address.lock().entry(address).or_default() {
                taken if *taken >= self.most / 8 => return Err(Full::ForAddress),
                taken => *taken += 1,
            }
        }
        Ok(Place { _permit, counted: address.map(|address| (self, address)) })
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        let Some((places, address)) = self.counted else { return };
        let mut by_address = places.by_address.lock();
        if let Some(taken @ 2..) = by_address.remove(&address) {
            by_address.insert(address, taken - 1);
        }
    }
}

pub struct Admission {
    rate_limits: Arc<Limits>,
    places: [Places; CONCURRENCY_LIMITS.len()],
    shed: Counters,
}

impl Admission {
    pub fn new(rate_limits: Arc<Limits>, metrics: &Metrics) -> Self {
        Self {
            rate_limits,
            places: CONCURRENCY_LIMITS.map(|(_, most)| Places::new(most)),
            shed: metrics.counters("requests_shed", "Refused by a concurrency limit", "kind"),
        }
    }

    /// The caller keeps the permit until the request has its answer.
    pub fn admit(&self, limits: RouteLimits, origin: Origin) -> Answer<Option<Place<'_>>> {
        if limits.is_rate_limited {
            self.rate_limits.check_address(origin)?;
        }
        let Some(places) = self.places.get(limits.class as usize) else { return Ok(None) };
        places.take(origin.subscriber).map(Some).map_err(|full| {
            if full == Full::ForAddress {
                return self.rate_limits.past_share().into();
            }
            let (label, _) = CONCURRENCY_LIMITS[limits.class as usize];
            self.shed.add(label, 1);
            Unavailable::busy(label).into()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_address_leaves_places_for_the_others_and_gets_its_own_back() {
        let places = Places::new(80);
        let flood = |address: u128| {
            std::iter::from_fn(|| places.take(Some(address.into())).ok()).collect::<Vec<_>>()
        };
        let first = flood(1);
        assert_eq!((first.len(), places.take(Some(1.into())).err()), (50, Some(Full::ForAddress)));
        let others = [2, 3, 4].map(flood);
        assert_eq!(others.each_ref().map(Vec::len), [10; 3]);
        assert_eq!(places.take(None).err(), Some(Full::ForAll));
        drop((first, others));
        assert!(places.by_address.lock().is_empty());
        assert_eq!(flood(1).len(), 50);
    }
}
