//! Holds sends to a receiver's pace. They start in the order in which they asked, and a turn asks for
//! one at a time, so lanes alternate.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use seckill_platform::retry::Outage;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::pace::Pace;
use crate::transport::SendError;

const PAUSE: Duration = Duration::from_secs(1);

pub struct Throttle {
    permits: Arc<Semaphore>,
    state: Mutex<State>,
}

struct State {
    pace: Pace,
    /// Free or in use. It follows the pace's limit as permits come back.
    permits: usize,
    last_error: Option<SendError>,
    outage: Outage,
}

/// Leave to send one delivery.
pub struct Permit {
    permit: Option<OwnedSemaphorePermit>,
    round: u64,
}

impl Throttle {
    pub fn new(name: &'static str, most: usize) -> Self {
        let pace = Pace::new(most);
        let state =
            State { permits: pace.limit(), pace, last_error: None, outage: Outage::of(name) };
        Self { permits: Arc::new(Semaphore::new(state.permits)), state: Mutex::new(state) }
    }

    pub async fn permit(&self) -> Permit {
        let permit = self.permits.clone().acquire_owned().await.ok();
        Permit { permit, round: self.state.lock().pace.round() }
    }

    /// For a send that has reached for the receiver. Any other just drops its permit.
    pub fn finish(&self, Permit { permit, round }: Permit, error: Option<&SendError>) {
        let mut state = self.state.lock();
        match error {
            Some(SendError::Unreachable(_)) => state.pace.overloaded(round),
            _ => state.pace.answered(),
        }
        state.last_error = error.cloned();
        match error {
            // Only once it is serious: a receiver that is just being slowed down would fill the log.
            Some(SendError::Unreachable(text)) if state.pace.needs_pause() => {
                state.outage.observe(Err(text))
            }
            None => state.outage.observe(Ok::<_, &str>(())),
            _ => None,
        };

        let limit = state.pace.limit();
        self.permits.add_permits(limit.saturating_sub(state.permits));
        state.permits = state.permits.max(limit);
        state.permits -= self.permits.forget_permits(state.permits - limit);
        let Some(permit) = permit else { return };
        if state.permits > limit {
            permit.forget();
            state.permits -= 1;
        } else if state.pace.needs_pause() {
            tokio::spawn(async move {
                tokio::time::sleep(PAUSE).await;
                drop(permit);
            });
        }
    }

    pub fn is_down(&self) -> bool {
        self.state.lock().pace.is_down()
    }

    /// Of the last send.
    pub fn last_error(&self) -> Option<SendError> {
        self.state.lock().last_error.clone()
    }

    pub fn limit(&self) -> usize {
        self.state.lock().pace.limit()
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    fn take_all(throttle: &Throttle) -> Vec<Permit> {
        std::iter::from_fn(|| tokio::task::unconstrained(throttle.permit()).now_or_never())
            .collect()
    }

    #[tokio::test]
    async fn as_many_are_let_through_as_the_pace_allows() {
        let (throttle, busy) = (Throttle::new("test", 20), SendError::Unreachable("429".into()));
        let rounds = [
            None,
            None,
            Some(&busy),
            Some(&busy),
            Some(&busy),
            Some(&busy),
            Some(&busy),
            Some(&busy),
            None,
        ];
        let sizes = rounds.map(|error| {
            let permits = take_all(&throttle);
            let size = permits.len();
            permits.into_iter().for_each(|permit| throttle.finish(permit, error));
            size
        });
        assert_eq!(sizes, [8, 16, 20, 10, 5, 3, 2, 1, 0]);
    }
}
