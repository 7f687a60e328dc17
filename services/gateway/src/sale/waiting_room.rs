//! Visits to the sale's waiting room, batched.

use std::sync::Arc;

use seckill_domain::{BuyerKey, VariantId, pass};
use seckill_platform::clock;

use super::context::SaleContext;
use crate::backends::{
    Unavailable,
    batcher::{Batcher, Pending},
    room::{Headcount, Place, RoomAction, RoomConfig, Visit},
};

pub struct WaitingRoom {
    context: Arc<SaleContext>,
    batcher: Batcher<Visit, Place>,
}

impl WaitingRoom {
    pub(super) fn new(context: Arc<SaleContext>) -> Self {
        Self { context, batcher: Batcher::new("visit the room") }
    }

    pub fn visit(
        &self,
        buyer_key: BuyerKey,
        variant_id: Option<VariantId>,
        action: RoomAction,
    ) -> Pending<Place> {
        let wants = self
            .context
            .snapshot()
            .sale
            .variants
            .iter()
            .position(|variant| Some(variant.id) == variant_id);
        let visit = Visit { holder: buyer_key, wants, errand: action };
        self.batcher.enqueue(visit, &self.context, visit_batch)
    }

    pub async fn join(
        &self,
        buyer_key: BuyerKey,
        variant_id: Option<VariantId>,
    ) -> Result<Place, Unavailable> {
        let lot = self.context.deps.shuffle_key.of(self.context.id().0, &buyer_key);
        match self.visit(buyer_key, variant_id, RoomAction::Join { lot }).answer().await? {
            Place::Unknown => Err(Unavailable::busy("guests in a waiting room")),
            place => Ok(place),
        }
    }

    /// Nobody waits for it: a purchase window closes by itself too.
    pub fn close_window(&self, buyer_key: BuyerKey) {
        if self.context.snapshot().rules().waiting_room.is_some() {
            self.visit(buyer_key, None, RoomAction::EndTurn);
        }
    }

    pub async fn headcount(&self) -> Result<Headcount, Unavailable> {
        self.context.deps.room.count(self.context.id().0).await
    }
}

async fn visit_batch(
    context: Arc<SaleContext>,
    visits: Vec<Visit>,
) -> Result<Vec<Place>, Unavailable> {
    let snapshot = context.snapshot();
    let room = snapshot.rules().waiting_room.unwrap_or_default();
    let config = RoomConfig {
        sale_id: context.id().0,
        now_ms: clock::now_ms(),
        starts_at_ms: snapshot.terms().starts_at_ms,
        passes_per_sec: room.passes_per_sec.max(1),
        turn_ms: room.turn_secs * 1000,
        turns: pass::windows_at_once(&snapshot),
    };
    context.deps.room.visit(&config, &visits).await
}
