//! What must hold in every state, and what must happen in some.

use stateright::Property;

use super::{
    exchanges::Exchanges,
    parties::{CLAIMS, EXCHANGED, PARTIES, PURCHASES},
    world::World,
};
use crate::{guarantee::Guarantee, ledger::Status};

fn is_at_rest(model: &Exchanges, world: &World) -> bool {
    world.unprompted_steps(model.guards).is_empty()
}

fn has_rejection(world: &World) -> bool {
    world.rows.iter().flatten().any(|(_, status)| *status == Status::Rejected)
}

/// The others are about the queue and about buying twice, which this model leaves out.
pub fn guarantees() -> Vec<Property<Exchanges>> {
    let always = Property::<Exchanges>::always;
    vec![
        always(Guarantee::NoOversell.name(), |_, world| {
            (0..2).all(|variant| world.unsold(variant) >= 0)
        }),
        always(Guarantee::NoUndersell.name(), |model, world| {
            let is_right = |variant| world.gate.counter(variant) == world.unsold(variant);
            !is_at_rest(model, world) || (world.gate.is_open && (0..2).all(is_right))
        }),
        always(Guarantee::BuyingAgainFindsTheOrder.name(), |model, world| {
            let is_right = |party| world.gate.holders[party] == world.live_variant(party);
            !is_at_rest(model, world) || (0..PARTIES).all(is_right)
        }),
        always(Guarantee::RejectedOnlyAfterDataLoss.name(), |_, world| {
            world.has_redis_lost_data || !has_rejection(world)
        }),
    ]
}

pub fn situations() -> Vec<Property<Exchanges>> {
    let sometimes = Property::<Exchanges>::sometimes;
    vec![
        sometimes("the unit that an exchange has freed is sold", |_, world| {
            world.live_variant(EXCHANGED) == Some(1) && world.live_variant(PURCHASES[0]) == Some(0)
        }),
        sometimes("a claim waits through a replay", |_, world| {
            !world.gate.is_open && world.gate.pending[CLAIMS[0]].is_some()
        }),
        sometimes("a purchase is rejected for an exchange", |_, world| {
            world.live_variant(EXCHANGED) == Some(1) && has_rejection(world)
        }),
    ]
}
