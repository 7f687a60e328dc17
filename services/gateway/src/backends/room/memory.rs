//! The rooms in this process's memory. `visit.lua` takes the same steps.

use std::collections::{BTreeSet, HashMap};

use async_trait::async_trait;
use parking_lot::Mutex;

use super::{
    FIRST_LATE_SCORE, GRACE_MS, Headcount, KEEP_FOR_MS, LONGEST_RETRY_BEFORE_START_SECS,
    LONGEST_RETRY_SECS, MAX_GUESTS, MAX_STEPS, Place, Room, RoomAction, RoomConfig, SETTLE_MS,
    Visit, line::Line,
};
use crate::backends::Unavailable;
use seckill_domain::BuyerKey;

#[derive(Default)]
pub struct MemoryRoom(Mutex<HashMap<i64, SaleRoom>>);

#[derive(Default)]
struct SaleRoom {
    guests: HashMap<BuyerKey, Guest>,
    line: Line<(i64, BuyerKey)>,
    /// The open purchase windows by what their guests want, each set in the order of their ends.
    windows: HashMap<Option<usize>, BTreeSet<(i64, BuyerKey)>>,
    /// The time up to which the rate has been used up.
    spent_until_ms: f64,
    visited_ms: i64,
    /// After a silence, nobody is due before this.
    patient_until_ms: i64,
    keep_until_ms: i64,
}

#[derive(Clone, Copy)]
struct Guest {
    score: i64,
    /// While they wait, when they are due to ask again. After that, when their window closes.
    until_ms: i64,
    stage: Stage,
    wants: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Waiting,
    Called,
    Admitted,
}

impl SaleRoom {
    fn arrive(&mut self, config: &RoomConfig, Visit { holder, wants, errand: action }: Visit) {
        let number = self.guests.len();
        if let RoomAction::Join { lot } = action
            && number < MAX_GUESTS
        {
            let score = if config.now_ms < config.starts_at_ms {
                lot
            } else {
                FIRST_LATE_SCORE + number as i64
            };
            self.guests.entry(holder).or_insert(Guest {
                score,
                until_ms: 0,
                stage: Stage::Waiting,
                wants,
            });
        }
        let Some(guest) = self.guests.get_mut(&holder) else { return };
        match (guest.stage, action) {
            (Stage::Waiting, RoomAction::Join { .. } | RoomAction::Ask) => {
                (guest.until_ms, guest.wants) = (config.now_ms, wants);
                self.line.insert((guest.score, holder));
            }
            (Stage::Waiting, _) => self.line.remove(&(guest.score, holder)),
            (_, RoomAction::EndTurn | RoomAction::StandAside) => {
                let until_ms = guest.until_ms.min(config.now_ms + SETTLE_MS);
                self.set_window(holder, Stage::Admitted, until_ms);
            }
            _ => {}
        }
    }

    fn set_window(&mut self, holder: BuyerKey, stage: Stage, until_ms: i64) {
        if let Some(guest) = self.guests.get_mut(&holder) {
            let windows = self.windows.entry(guest.wants).or_default();
            windows.remove(&(guest.until_ms, holder));
            windows.insert((until_ms, holder));
            (guest.stage, guest.until_ms) = (stage, until_ms);
        }
    }

    fn call_next(&mut self, config: &RoomConfig) {
        if config.now_ms - self.visited_ms.max(config.starts_at_ms) > GRACE_MS
            && self.visited_ms > 0
        {
            self.patient_until_ms = config.now_ms + LONGEST_RETRY_SECS * 1000;
        }
        for windows in self.windows.values_mut() {
            *windows = windows.split_off(&(config.now_ms + 1, BuyerKey::default()));
        }
        let (now_ms, each_ms) = (config.now_ms as f64, 1000.0 / config.passes_per_sec as f64);
        self.spent_until_ms = self.spent_until_ms.max(now_ms - 1000.0);
        let all_windows: i64 = config.turns.iter().sum();

        for _ in 0..MAX_STEPS {
            let Some(&(score, holder)) = self.line.first() else { return };
            let Some(&Guest { until_ms, wants, .. }) = self.guests.get(&holder) else { return };
            let gone_at_ms =
                until_ms.max(config.starts_at_ms).max(self.patient_until_ms) + GRACE_MS;
            let most =
                wants.and_then(|variant| config.turns.get(variant).copied()).unwrap_or(all_windows);
            if gone_at_ms > config.now_ms && most > 0 {
                let running = self.windows.get(&wants).map_or(0, BTreeSet::len) as i64;
                let all_running = self.windows.values().map(BTreeSet::len).sum::<usize>() as i64;
                let is_too_soon = self.spent_until_ms + each_ms > now_ms + 0.01;
                if running >= most || all_running >= all_windows || is_too_soon {
                    return;
                }
                self.set_window(holder, Stage::Called, gone_at_ms);
                self.spent_until_ms += each_ms;
            }
            self.line.remove(&(score, holder));
        }
    }

    fn answer(
        &mut self,
        config: &RoomConfig,
        Visit { holder, errand: action, .. }: Visit,
    ) -> Place {
        let Some(guest) = self.guests.get_mut(&holder) else { return Place::Unknown };
        match (guest.stage, action) {
            (Stage::Admitted, _) => Place::Admitted,
            (Stage::Called, _) => {
                self.set_window(holder, Stage::Admitted, config.now_ms + config.turn_ms);
                Place::Admitted
            }
            (Stage::Waiting, RoomAction::StandAside | RoomAction::EndTurn) => Place::Aside,
            (Stage::Waiting, _) => {
                let (position, retry_after_secs) = if config.now_ms < config.starts_at_ms {
                    let secs = (config.starts_at_ms - config.now_ms + 999) / 1000;
                    (self.line.len().max(1) as i64, secs.min(LONGEST_RETRY_BEFORE_START_SECS))
                } else {
                    let position = self.line.count_before(&(guest.score, holder)) as i64 + 1;
                    (position, (position / config.passes_per_sec / 2).clamp(1, LONGEST_RETRY_SECS))
                };
                guest.until_ms = config.now_ms + retry_after_secs * 1000;
                Place::InLine { position, retry_after_secs }
            }
        }
    }
}

#[async_trait]
impl Room for MemoryRoom {
    async fn visit(
        &self,
        config: &RoomConfig,
        visits: &[Visit],
    ) -> Result<Vec<Place>, Unavailable> {
        let mut rooms = self.0.lock();
        rooms.retain(|_, room| config.now_ms < room.keep_until_ms);
        let room = rooms.entry(config.sale_id).or_default();
        room.keep_until_ms = config.now_ms.max(config.starts_at_ms) + KEEP_FOR_MS;
        visits.iter().for_each(|visit| room.arrive(config, *visit));
        if config.now_ms >= config.starts_at_ms {
            room.call_next(config);
        }
        room.visited_ms = config.now_ms;
        Ok(visits.iter().map(|visit| room.answer(config, *visit)).collect())
    }

    async fn count(&self, sale_id: i64) -> Result<Headcount, Unavailable> {
        let count = |room: &SaleRoom| Headcount {
            arrived: room.guests.len() as i64,
            in_line: room.line.len() as i64,
        };
        Ok(self.0.lock().get(&sale_id).map(count).unwrap_or_default())
    }
}
