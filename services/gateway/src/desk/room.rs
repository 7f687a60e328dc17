//! Visits to the sale's waiting room, batched.

use std::sync::Arc;

use seckill_platform::clock;

use super::{Desk, Offer};
use crate::{
    Unavailable,
    gate::Holder,
    room::{Headcount, Place, RoomAction, RoomConfig, Visit},
};

impl Offer {
    fn door(&self, now_ms: i64) -> RoomConfig {
        let room = self.rules.waiting_room.unwrap_or_default();
        let turns = |(_, units)| match units {
            // Only a few may race for the head of the list, and more at once as it grows.
            0 if self.rules.waiting_list => 2 + self.sale.open_entries / 4,
            _ => (units + self.terms.max_quantity - 1) / self.terms.max_quantity.max(1),
        };
        RoomConfig {
            sale_id: self.sale.id,
            now_ms,
            starts_at_ms: self.terms.starts_at_ms,
            passes_per_sec: room.passes_per_sec.max(1),
            turn_ms: room.turn_secs * 1000,
            turns: self.remaining().map(turns).collect(),
        }
    }
}

impl Desk {
    pub async fn visit_room(
        self: &Arc<Self>,
        holder: Holder,
        variant_id: Option<i64>,
        errand: RoomAction,
    ) -> Result<Place, Unavailable> {
        let wants = self.gate_id.variant_ids.iter().position(|id| Some(*id) == variant_id);
        self.visiting
            .enqueue(Visit { holder, wants, errand }, self, Self::visit_batch)
            .answer()
            .await
    }

    pub async fn join_room(
        self: &Arc<Self>,
        holder: Holder,
        variant_id: Option<i64>,
    ) -> Result<Place, Unavailable> {
        let lot = self.parts.lots.of(self.sale_id(), &holder);
        match self.visit_room(holder, variant_id, RoomAction::Join { lot }).await? {
            Place::Unknown => Err(Unavailable::busy("guests in a waiting room")),
            place => Ok(place),
        }
    }

    /// Nobody waits for it: a turn ends by itself too.
    pub fn end_turn(self: &Arc<Self>, holder: Holder) {
        if self.offer.load().rules.waiting_room.is_some() {
            self.visiting.enqueue(
                Visit { holder, wants: None, errand: RoomAction::EndTurn },
                self,
                Self::visit_batch,
            );
        }
    }

    pub async fn headcount(&self) -> Result<Headcount, Unavailable> {
        self.parts.room.count(self.sale_id()).await
    }

    async fn visit_batch(self: Arc<Self>, visits: Vec<Visit>) -> Result<Vec<Place>, Unavailable> {
        self.parts.room.visit(&self.offer().door(clock::now_ms()), &visits).await
    }
}
