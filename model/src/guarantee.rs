//! What must hold in every state.

use stateright::Property;

use crate::{ledger::Status, sale::Sale, world::World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guarantee {
    NoOversell,
    NoUndersell,
    OneEach,
    BuyingAgainFindsTheOrder,
    AcceptedGetsARow,
    NoSecondRow,
    RejectedOnlyAfterDataLoss,
}

impl Guarantee {
    pub const ALL: [Self; 7] = [
        Self::NoOversell,
        Self::NoUndersell,
        Self::OneEach,
        Self::BuyingAgainFindsTheOrder,
        Self::AcceptedGetsARow,
        Self::NoSecondRow,
        Self::RejectedOnlyAfterDataLoss,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::NoOversell => "G1 no oversell",
            Self::NoUndersell => "G2 no undersell",
            Self::OneEach => "G3 one each",
            Self::BuyingAgainFindsTheOrder => "G3 buying again finds the order",
            Self::AcceptedGetsARow => "G4 a 202 gets a row",
            Self::NoSecondRow => "G4 no second row",
            Self::RejectedOnlyAfterDataLoss => "G4 rejected only after Redis lost data",
        }
    }

    pub(crate) fn property(self) -> Property<Sale> {
        let holds = match self {
            Self::NoOversell => no_oversell,
            Self::NoUndersell => no_undersell,
            Self::OneEach => one_each,
            Self::BuyingAgainFindsTheOrder => buying_again_finds_the_order,
            Self::AcceptedGetsARow => accepted_gets_a_row,
            Self::NoSecondRow => no_second_row,
            Self::RejectedOnlyAfterDataLoss => rejected_only_after_data_loss,
        };
        Property::always(self.name(), holds)
    }
}

/// Counted from the rows, and not from the figure that commit checks.
fn unsold(sale: &Sale, world: &World) -> i8 {
    sale.bounds.stock - world.ledger.live_orders().count() as i8
}

fn no_oversell(sale: &Sale, world: &World) -> bool {
    unsold(sale, world) >= 0
}

fn no_undersell(sale: &Sale, world: &World) -> bool {
    !world.is_at_rest(sale.guards)
        || (world.gate.is_open && world.gate.counter == unsold(sale, world))
}

fn one_each(_: &Sale, world: &World) -> bool {
    let live = || world.ledger.live_orders();
    live().all(|(order, buyer)| live().all(|(other, holder)| other == order || holder != buyer))
}

fn buying_again_finds_the_order(sale: &Sale, world: &World) -> bool {
    !world.is_at_rest(sale.guards)
        || world.ledger.live_orders().all(|(order, buyer)| world.gate.holding(buyer) == Some(order))
}

fn accepted_gets_a_row(sale: &Sale, world: &World) -> bool {
    !world.is_at_rest(sale.guards)
        || world.purchases().all(|(order, purchase)| {
            !purchase.is_accepted
                || world.ledger.row(order).is_some()
                || (purchase.lost_by_redis && purchase.lost_by_queue)
        })
}

fn no_second_row(_: &Sale, world: &World) -> bool {
    !world.ledger.has_inserted_twice
}

fn rejected_only_after_data_loss(_: &Sale, world: &World) -> bool {
    world.has_redis_lost_data
        || world.purchases().all(|(order, purchase)| {
            !purchase.is_accepted || world.ledger.status(order) != Some(Status::Rejected)
        })
}
