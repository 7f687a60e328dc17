//! What must happen in some state. A model that never got this far would keep any guarantee.

use stateright::Property;

use crate::{
    ledger::{Entry, Status},
    sale::Sale,
    world::{Purchase, World},
};

pub fn properties() -> Vec<Property<Sale>> {
    let sometimes = Property::<Sale>::sometimes;
    vec![
        sometimes("the sale rests sold out after Redis lost data", |sale, world| {
            world.has_redis_lost_data && world.is_at_rest(sale.guards) && world.gate.counter == 0
        }),
        sometimes("a cancelled unit is sold again", |_, world| {
            has_purchase(world, Some(Status::Cancelled), |_| true) && world.ledger.available == 0
        }),
        sometimes("a purchase that got no 202 rests as a live order", |sale, world| {
            world.is_at_rest(sale.guards)
                && has_purchase(world, Some(Status::Live), |purchase| !purchase.is_accepted)
        }),
        sometimes("an accepted purchase is rejected", |_, world| {
            has_purchase(world, Some(Status::Rejected), |purchase| purchase.is_accepted)
        }),
        sometimes("an accepted purchase is lost with both its copies", |sale, world| {
            world.is_at_rest(sale.guards)
                && has_purchase(world, None, |purchase| purchase.is_accepted)
        }),
        sometimes(
            "a known order is logged again",
            |_, world| matches!(world.ledger.log[..], [.., before, last @ Entry::Order(..)] if before == last),
        ),
        sometimes("the counter is negative", |_, world| world.gate.counter < 0),
        sometimes("a reservation waits through a replay", |_, world| {
            !world.gate.is_open && world.gate.pending().next().is_some()
        }),
        sometimes("both followers race to apply a page", |_, world| {
            world.pages.iter().all(|page| page.is_some_and(|page| page.from == world.gate.position))
        }),
        sometimes("a follower holds a stale page", |_, world| {
            world.pages.iter().flatten().any(|page| page.from < world.gate.position)
        }),
        sometimes("the gate has rolled back behind a follower", |_, world| {
            world.pages.iter().flatten().any(|page| page.from > world.gate.position)
        }),
    ]
}

fn has_purchase(world: &World, status: Option<Status>, test: fn(Purchase) -> bool) -> bool {
    world.purchases().any(|(order, each)| world.ledger.status(order) == status && test(each))
}
