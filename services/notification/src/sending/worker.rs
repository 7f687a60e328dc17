//! Gives turns to the lanes of one queue that have something due.

use std::{collections::HashSet, sync::Arc, time::Duration};

use seckill_domain::Event;
use seckill_platform::retry::Outage;
use tokio::{sync::mpsc, task::JoinSet, time::sleep};

use super::turn::{self, Sending};
use crate::store::{Lane, queue};

/// With the size of a claim, this bounds the deliveries in memory.
const LANES_AT_ONCE: usize = 8;
const LOOK_EVERY: Duration = Duration::from_secs(1);
const LOOK_AT_MOST_EVERY: Duration = Duration::from_millis(20);
/// How many lots a lane of payments has in the draw for a turn. Any other sale's lane has one.
const LOTS_FOR_PAYMENTS: f64 = 10.0;

/// The lowest goes first. `chance` is from 0 to 1.
fn rank(lane: Lane, chance: f64) -> f64 {
    match lane {
        Lane { sale_id: None, .. } => -1.0,
        Lane { event: Event::Paid, .. } => chance / LOTS_FOR_PAYMENTS,
        _ => chance,
    }
}

fn in_order(lanes: Vec<Lane>, mut chance: impl FnMut() -> f64) -> Vec<Lane> {
    let mut ranked: Vec<_> = lanes.into_iter().map(|lane| (rank(lane, chance()), lane)).collect();
    ranked.sort_by(|(one, _), (other, _)| one.total_cmp(other));
    ranked.into_iter().map(|(_, lane)| lane).collect()
}

/// Ends when the process stops, once every turn has noted its outcomes.
pub async fn keep_sending(sending: Arc<Sending>) {
    let lifecycle = &sending.lifecycle;
    let (mut outage, mut turn_outage) =
        (Outage::of("the deliveries"), Outage::of("what deliveries are about"));
    let (mut starting, mut turns) = (HashSet::new(), JoinSet::new());
    let (free_lane, mut freed_lanes) = mpsc::unbounded_channel();
    while !lifecycle.is_stopping() {
        let due =
            lifecycle.unless_stopping(queue::due_lanes(&sending.database, sending.queue)).await;
        for lane in
            in_order(due.and_then(|due| outage.observe(due)).unwrap_or_default(), rand::random)
        {
            if starting.len() < LANES_AT_ONCE && starting.insert(lane) {
                turns.spawn(turn::take(sending.clone(), turn::Place::new(lane, free_lane.clone())));
            }
        }
        sleep(LOOK_AT_MOST_EVERY).await;
        let mut ended = Vec::new();
        tokio::select! {
            Some(lane) = freed_lanes.recv() => {
                starting.remove(&lane);
            }
            Some(turn) = turns.join_next() => ended.push(turn),
            () = sending.wake.notified() => {}
            () = sleep(LOOK_EVERY) => {}
            () = lifecycle.stopping() => {}
        }
        while let Ok(lane) = freed_lanes.try_recv() {
            starting.remove(&lane);
        }
        for turn in ended.into_iter().chain(std::iter::from_fn(|| turns.try_join_next())) {
            turn_outage.observe(turn.unwrap_or_else(|panic| Err(panic.into())));
        }
    }
    while turns.join_next().await.is_some() {}
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::StdRng};
    use seckill_domain::SaleId;

    use super::*;

    #[test]
    fn accounts_go_first_and_payments_mostly_next_but_no_lane_starves() {
        let account = Lane { sale_id: None, event: Event::ResetPassword };
        let [paid, created] =
            [Event::Paid, Event::Created].map(|event| Lane { sale_id: Some(SaleId(1)), event });
        let (mut random, mut overtaken) = (StdRng::seed_from_u64(1), 0);
        for _ in 0..1_000 {
            let order = in_order(vec![created, paid, account], || random.random());
            assert_eq!(order[0], account);
            overtaken += i32::from(order[1] == created);
        }
        assert!((20..100).contains(&overtaken), "{overtaken}");
    }
}
