use std::collections::HashSet;

use rand::{RngExt, SeedableRng, rngs::StdRng};
use seckill_gateway::room::{MemoryRoom, Place, RedisRoom, Room, RoomAction, RoomConfig, Visit};

use super::{Kept, redis_link};

on_both_sides!(redis, memory:
    the_early_stand_as_they_were_shuffled_and_the_late_behind_them_as_they_came,
    passes_go_out_at_the_rate,
    no_more_purchase_windows_are_open_than_there_are_units,
    a_guest_who_is_away_holds_nobody_up_and_keeps_their_place,
    the_line_waits_behind_a_size_whose_units_all_have_a_purchase_window,
    after_a_silence_everybody_gets_the_time_to_come_back,
    a_start_that_is_brought_forward_waits_no_longer_for_the_absent,
);

const START: i64 = 1_900_000_000_000;

pub(super) struct Side(pub Box<dyn Room>, #[expect(dead_code)] Kept);

impl Side {
    pub(super) async fn redis() -> Self {
        let (link, kept) = redis_link().await;
        Self(Box::new(RedisRoom::new(link)), kept)
    }

    pub(super) async fn memory() -> Self {
        Self(Box::new(MemoryRoom::default()), Box::new(()))
    }

    /// For each guest their position, or `in`, `aside` or `?`.
    async fn visit(
        &self,
        config: RoomConfig,
        visits: impl IntoIterator<Item = (u8, RoomAction)>,
    ) -> String {
        let visits = visits.into_iter().map(|(guest, action)| visit(guest, action));
        let answers = self.0.visit(&config, &visits.collect::<Vec<_>>()).await.unwrap();
        let describe = |place| match place {
            Place::InLine { position, .. } => position.to_string(),
            Place::Admitted => "in".into(),
            Place::Aside => "aside".into(),
            Place::Unknown => "?".into(),
        };
        answers.into_iter().map(describe).collect::<Vec<_>>().join(" ")
    }

    async fn join(&self, config: RoomConfig, guests: std::ops::Range<u8>) -> String {
        self.visit(config, guests.map(|guest| (guest, RoomAction::Join { lot: guest.into() })))
            .await
    }

    async fn ask(&self, config: RoomConfig, guests: std::ops::Range<u8>) -> String {
        self.visit(config, guests.map(|guest| (guest, RoomAction::Ask))).await
    }
}

/// Guests from 100 on want the second variant, and the others the first.
fn visit(guest: u8, action: RoomAction) -> Visit {
    Visit { holder: [guest; 16], wants: Some(usize::from(guest / 100)), errand: action }
}

fn config(after_start_ms: i64, turns: i64) -> RoomConfig {
    RoomConfig {
        sale_id: 1,
        now_ms: START + after_start_ms,
        starts_at_ms: START,
        passes_per_sec: 1_000,
        turn_ms: 30_000,
        turns: vec![turns, 0],
    }
}

async fn the_early_stand_as_they_were_shuffled_and_the_late_behind_them_as_they_came(side: &Side) {
    let with = |lot| RoomAction::Join { lot };
    let last_lot = (1 << 52) - 1;
    assert_eq!(
        side.visit(config(-60_000, 9), [(0, with(last_lot)), (1, with(last_lot - 1))]).await,
        "2 2"
    );
    assert_eq!(
        side.visit(config(-1, 9), [(2, with(7)), (0, with(1)), (9, RoomAction::Ask)]).await,
        "3 3 ?"
    );
    assert_eq!(side.visit(config(0, 1), [(3, with(2)), (4, with(1)), (3, with(0))]).await, "3 4 3");
    assert_eq!(side.ask(config(1, 1), 0..5).await, "2 1 in 3 4");
    assert_eq!(side.ask(RoomConfig { sale_id: 2, ..config(1, 0) }, 0..1).await, "?");
    let count = side.0.count(1).await.unwrap();
    assert_eq!((count.arrived, count.in_line), (5, 4));
}

async fn passes_go_out_at_the_rate(side: &Side) {
    let slow = |after_start_ms| RoomConfig { passes_per_sec: 3, ..config(after_start_ms, 100) };
    assert_eq!(side.join(slow(0), 0..9).await, "in in in 1 2 3 4 5 6");
    assert_eq!(side.ask(slow(333), 0..9).await, "in in in 1 2 3 4 5 6");
    assert_eq!(side.ask(slow(667), 0..9).await, "in in in in in 1 2 3 4");
    // A quiet time saves up no more than a second's worth.
    assert_eq!(side.ask(slow(9_000), 5..9).await, "in in in 1");

    side.join(slow(9_000), 9..100).await;
    for (guest, secs) in [(8, 1), (37, 5), (99, 10)] {
        let place = side.0.visit(&slow(9_000), &[visit(guest, RoomAction::Ask)]).await;
        assert_eq!(
            place.unwrap(),
            [Place::InLine { position: i64::from(guest) - 7, retry_after_secs: secs }]
        );
    }
}

async fn no_more_purchase_windows_are_open_than_there_are_units(side: &Side) {
    assert_eq!(side.join(config(0, 2), 0..5).await, "in in 1 2 3");
    assert_eq!(
        side.visit(config(5_000, 2), [(0, RoomAction::EndTurn), (2, RoomAction::Ask)]).await,
        "in 1"
    );
    // The first has bought, and the second's purchase window has the last unit.
    assert_eq!(side.ask(config(6_000, 1), 1..5).await, "in 1 2 3");
    assert_eq!(side.ask(config(29_999, 1), 1..5).await, "in 1 2 3");
    assert_eq!(side.ask(config(30_000, 1), 1..5).await, "in in 1 2");
    assert_eq!(side.visit(config(31_000, 1), [(2, RoomAction::EndTurn)]).await, "in");
    assert_eq!(side.ask(config(32_000, 1), 3..5).await, "in 1");
}

async fn a_guest_who_is_away_holds_nobody_up_and_keeps_their_place(side: &Side) {
    side.join(config(-3_600_000, 1), 0..5).await;
    // The first was told to come at the start, and gets a moment for that.
    assert_eq!(side.ask(config(9_000, 1), 3..5).await, "3 4");
    assert_eq!(side.visit(config(9_000, 1), [(3, RoomAction::StandAside)]).await, "aside");
    assert_eq!(side.ask(config(10_000, 1), 4..5).await, "in");
    side.join(config(11_000, 1), 5..6).await;
    assert_eq!(side.ask(config(12_000, 1), 1..6).await, "1 2 3 in 4");
}

async fn the_line_waits_behind_a_size_whose_units_all_have_a_purchase_window(side: &Side) {
    let with = |after_start_ms, scarce| RoomConfig {
        turns: vec![scarce, 50],
        ..config(after_start_ms, 0)
    };
    let line = [100, 0, 101, 1, 102].map(|guest| (guest, RoomAction::Join { lot: 0 }));
    assert_eq!(side.visit(with(0, 1), line).await, "in in in 1 2");
    // The scarce size is gone, and whoever wants it is skipped.
    assert_eq!(side.ask(with(1_000, 0), 102..103).await, "in");
}

async fn after_a_silence_everybody_gets_the_time_to_come_back(side: &Side) {
    side.join(config(-1_000, 1), 0..3).await;
    assert_eq!(side.ask(config(600_000, 1), 2..3).await, "2");
    assert_eq!(side.ask(config(610_000, 1), 2..3).await, "2");
    assert_eq!(side.ask(config(620_000, 1), 2..3).await, "in");
}

async fn a_start_that_is_brought_forward_waits_no_longer_for_the_absent(side: &Side) {
    side.join(RoomConfig { starts_at_ms: START + 3_600_000, ..config(-60_000, 1) }, 0..3).await;
    assert_eq!(side.ask(config(0, 1), 2..3).await, "2");
    assert_eq!(side.ask(config(10_000, 1), 2..3).await, "in");
}

/// A few of 40 guests, of whom one may come twice, as in a batch from two of their tabs.
fn random_visits(random: &mut StdRng) -> Vec<Visit> {
    let count = random.random_range(1..8);
    let mut random_visit = || {
        let action = match random.random_range(0..10) {
            0..3 => RoomAction::Join { lot: random.random_range(0..1 << 52) },
            3..8 => RoomAction::Ask,
            8 => RoomAction::StandAside,
            _ => RoomAction::EndTurn,
        };
        let wants = [None, Some(0), Some(1)][random.random_range(0..3)];
        Visit { wants, ..visit(random.random_range(0..40), action) }
    };
    (0..count).map(|_| random_visit()).collect()
}

/// Time mostly creeps. It also falls silent, and goes back as between two gateways' clocks.
fn move_on(config: &mut RoomConfig, random: &mut StdRng) {
    config.now_ms += match random.random_range(0..40) {
        0 => random.random_range(9_000..12_000),
        1..4 => random.random_range(-300..0),
        // Round steps land exactly on the ends of grace periods and purchase windows.
        _ => random.random_range(0..10) * 100,
    };
    config.now_ms -= config.now_ms % if random.random_bool(0.5) { 100 } else { 1 };
    if random.random_bool(0.1) {
        config.turns = vec![random.random_range(0..3), random.random_range(0..3)];
    }
}

#[tokio::test]
async fn both_sides_agree_on_random_histories() {
    let (redis, memory) = (Side::redis().await, Side::memory().await);
    let mut kinds_of_answer = HashSet::new();
    for seed in 0..30 {
        let mut random = StdRng::seed_from_u64(seed);
        let mut config = RoomConfig {
            sale_id: seed as i64,
            passes_per_sec: [1, 3, 1_000][random.random_range(0..3)],
            turn_ms: [1_000, 5_000, 30_000][random.random_range(0..3)],
            ..config(-random.random_range(0..40_000), 1)
        };
        for step in 0..120 {
            move_on(&mut config, &mut random);
            let visits = random_visits(&mut random);
            let see = async |Side(room, _): &Side| {
                let answers = room.visit(&config, &visits).await.unwrap();
                (answers, room.count(config.sale_id).await.unwrap())
            };
            let seen = see(&memory).await;
            assert_eq!(see(&redis).await, seen, "seed {seed}, step {step}: {config:?} {visits:?}");
            kinds_of_answer.extend(seen.0.iter().map(std::mem::discriminant));
        }
    }
    assert_eq!(kinds_of_answer.len(), 4);
}
