//! Scripts against people, on a simulated clock and with the real room. The scripts arrive first,
//! ask a hundred times as often, and buy a hundred times as fast.

use std::collections::BTreeMap;

use futures_util::future::join_all;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use seckill_gateway::room::{Place, Room, RoomAction, RoomConfig, ShuffleKey, Visit};

use super::room::Side;

const SCRIPTS: usize = 100;
const BUYERS: usize = 1_000;
const UNITS: i64 = 100;
const START: i64 = 1_900_000_000_000;
const TICK_MS: i64 = 20;
const PERSON_ASKS_EVERY_MS: i64 = 2_000;

#[derive(Clone, Copy)]
enum Step {
    Ask,
    Buy,
}

/// How many units the scripts get. If there are `unwanted` units of another size, the scripts say
/// that they want those.
async fn simulate(seed: u64, room: Option<&dyn Room>, unwanted: i64) -> usize {
    let mut random = StdRng::seed_from_u64(seed);
    let shuffle_key = ShuffleKey::new(&format!("{seed:032}").parse().unwrap());
    let sale_id = seed as i64 + 1;
    let key_of = |buyer: usize| (buyer as u128).to_be_bytes();
    let pause = |buyer: usize| PERSON_ASKS_EVERY_MS / if buyer < SCRIPTS { 100 } else { 1 };
    let mut agenda: BTreeMap<i64, Vec<(usize, Step)>> = BTreeMap::new();
    let plan = |agenda: &mut BTreeMap<_, Vec<_>>, at_ms: i64, step| {
        agenda.entry(at_ms / TICK_MS).or_default().push(step)
    };
    for buyer in 0..BUYERS {
        let early_ms = if buyer < SCRIPTS { 2_100 } else { random.random_range(1..=2_000) };
        plan(&mut agenda, START - early_ms, (buyer, Step::Ask));
    }

    let (mut left, mut won_by_scripts) = (UNITS, 0);
    while left > 0 {
        let (tick, steps) = agenda.pop_first().unwrap();
        let now_ms = tick * TICK_MS;
        let visit = |&(buyer, step): &(usize, Step)| Visit {
            holder: key_of(buyer),
            wants: Some(usize::from(buyer < SCRIPTS && unwanted > 0)),
            errand: match step {
                Step::Ask => RoomAction::Join { lot: shuffle_key.of(sale_id, &key_of(buyer)) },
                Step::Buy => RoomAction::EndTurn,
            },
        };
        let config = RoomConfig {
            sale_id,
            now_ms,
            starts_at_ms: START,
            passes_per_sec: 200,
            turn_ms: 30_000,
            turns: vec![left, unwanted],
        };
        let answers = match room {
            Some(room) => {
                room.visit(&config, &steps.iter().map(visit).collect::<Vec<_>>()).await.unwrap()
            }
            None => {
                vec![if now_ms < START { Place::Unknown } else { Place::Admitted }; steps.len()]
            }
        };
        for ((buyer, step), answer) in steps.into_iter().zip(answers) {
            match step {
                Step::Buy if left > 0 => {
                    (left, won_by_scripts) =
                        (left - 1, won_by_scripts + usize::from(buyer < SCRIPTS))
                }
                Step::Buy => {}
                Step::Ask => {
                    let next = if answer == Place::Admitted { Step::Buy } else { Step::Ask };
                    plan(&mut agenda, now_ms + pause(buyer), (buyer, next));
                }
            }
        }
    }
    won_by_scripts
}

#[tokio::test]
async fn with_the_waiting_room_scripts_win_about_their_share() {
    const SEEDS: u64 = 20;
    let (memory, redis) = (Side::memory().await, Side::redis().await);
    let share = async |room: Option<&dyn Room>, unwanted| {
        let wins =
            join_all((0..SEEDS).map(|seed| simulate(seed + unwanted as u64, room, unwanted))).await;
        wins.iter().sum::<usize>() as f64 / SEEDS as f64
    };
    let room = Some(&*memory.0);
    let (with, lying, without) =
        (share(room, 0).await, share(room, 400).await, share(None, 0).await);
    println!("scripts win {with}% with the room, {lying}% if they lie, and {without}% without it");
    assert!([with, lying].iter().all(|share| (8.0..13.0).contains(share)) && without > 90.0);
    assert_eq!(simulate(99, Some(&*redis.0), 400).await, simulate(99, room, 400).await);
}
