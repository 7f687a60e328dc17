//! The rooms in this process's memory. `visit.lua` takes the same steps.

use std::collections::{BTreeSet, HashMap};

use async_trait::async_trait;
use parking_lot::Mutex;

use super::{
    Door, Errand, FIRST_LATE_SCORE, GRACE_MS, Headcount, KEEP_FOR_MS,
    LONGEST_RETRY_BEFORE_START_SECS, LONGEST_RETRY_SECS, MAX_GUESTS, MAX_STEPS, Place, Room,
    SETTLE_MS, Visit, line::Line,
};
use crate::{Unavailable, gate::Holder};

#[derive(Default)]
pub struct MemoryRoom(Mutex<HashMap<i64, SaleRoom>>);

#[derive(Default)]
struct SaleRoom {
    guests: HashMap<Holder, Guest>,
    line: Line<(i64, Holder)>,
    /// Each running turn, by its end.
    turns: BTreeSet<(i64, Holder)>,
    /// The time up to which the rate has been used up.
    spent_until_ms: f64,
    keep_until_ms: i64,
}

#[derive(Clone, Copy)]
struct Guest {
    score: i64,
    /// While they wait, when they count as gone. After that, when their turn ends.
    until_ms: i64,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Waiting,
    Called,
    Admitted,
}

impl SaleRoom {
    fn arrive(&mut self, door: Door, Visit { holder, errand }: Visit) {
        let number = self.guests.len();
        if let Errand::Join { lot } = errand
            && number < MAX_GUESTS
        {
            let score = if door.now_ms < door.starts_at_ms {
                lot
            } else {
                FIRST_LATE_SCORE + number as i64
            };
            self.guests.entry(holder).or_insert(Guest {
                score,
                until_ms: 0,
                stage: Stage::Waiting,
            });
        }
        let Some(guest) = self.guests.get_mut(&holder) else { return };
        match (guest.stage, errand) {
            (Stage::Waiting, Errand::Join { .. } | Errand::Ask) => {
                guest.until_ms = door.now_ms + GRACE_MS;
                self.line.insert((guest.score, holder));
            }
            (Stage::Waiting, _) => self.line.remove(&(guest.score, holder)),
            (_, Errand::EndTurn | Errand::StandAside) => {
                let until_ms = guest.until_ms.min(door.now_ms + SETTLE_MS);
                self.set_turn(holder, Stage::Admitted, until_ms);
            }
            _ => {}
        }
    }

    fn set_turn(&mut self, holder: Holder, stage: Stage, until_ms: i64) {
        if let Some(guest) = self.guests.get_mut(&holder) {
            self.turns.remove(&(guest.until_ms, holder));
            self.turns.insert((until_ms, holder));
            (guest.stage, guest.until_ms) = (stage, until_ms);
        }
    }

    fn call_next(&mut self, door: Door) {
        self.turns = self.turns.split_off(&(door.now_ms + 1, Holder::default()));
        let (now_ms, each_ms) = (door.now_ms as f64, 1000.0 / door.passes_per_sec as f64);
        self.spent_until_ms = self.spent_until_ms.max(now_ms - 1000.0);
        for _ in 0..MAX_STEPS {
            if self.turns.len() as i64 >= door.turns
                || self.spent_until_ms + each_ms > now_ms + 0.01
            {
                return;
            }
            let Some((_, holder)) = self.line.pop_first() else { return };
            let until_ms = self.guests.get(&holder).map_or(0, |guest| guest.until_ms);
            if until_ms > door.now_ms {
                self.set_turn(holder, Stage::Called, until_ms);
                self.spent_until_ms += each_ms;
            }
        }
    }

    fn answer(&mut self, door: Door, Visit { holder, errand }: Visit) -> Place {
        let Some(guest) = self.guests.get_mut(&holder) else { return Place::Unknown };
        match (guest.stage, errand) {
            (Stage::Admitted, _) => Place::Admitted,
            (Stage::Called, _) => {
                self.set_turn(holder, Stage::Admitted, door.now_ms + door.turn_ms);
                Place::Admitted
            }
            (Stage::Waiting, Errand::StandAside | Errand::EndTurn) => Place::Aside,
            (Stage::Waiting, _) => {
                let (position, retry_after_secs) = if door.now_ms < door.starts_at_ms {
                    let secs = (door.starts_at_ms - door.now_ms + 999) / 1000;
                    (self.line.len() as i64, secs.min(LONGEST_RETRY_BEFORE_START_SECS))
                } else {
                    let position = self.line.count_before(&(guest.score, holder)) as i64 + 1;
                    (position, (position / door.passes_per_sec / 2).clamp(1, LONGEST_RETRY_SECS))
                };
                guest.until_ms =
                    door.starts_at_ms.max(door.now_ms + retry_after_secs * 1000) + GRACE_MS;
                Place::InLine { position, retry_after_secs }
            }
        }
    }
}

#[async_trait]
impl Room for MemoryRoom {
    async fn visit(&self, door: Door, visits: &[Visit]) -> Result<Vec<Place>, Unavailable> {
        let mut rooms = self.0.lock();
        rooms.retain(|_, room| door.now_ms < room.keep_until_ms);
        let room = rooms.entry(door.sale_id).or_default();
        room.keep_until_ms = door.now_ms.max(door.starts_at_ms) + KEEP_FOR_MS;
        visits.iter().for_each(|visit| room.arrive(door, *visit));
        if door.now_ms >= door.starts_at_ms {
            room.call_next(door);
        }
        Ok(visits.iter().map(|visit| room.answer(door, *visit)).collect())
    }

    async fn count(&self, sale_id: i64) -> Result<Headcount, Unavailable> {
        let count = |room: &SaleRoom| Headcount {
            arrived: room.guests.len() as i64,
            in_line: room.line.len() as i64,
        };
        Ok(self.0.lock().get(&sale_id).map(count).unwrap_or_default())
    }
}
