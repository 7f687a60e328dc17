//! Which steps are possible next.

use crate::{
    BUYERS, Buyer, OrderId,
    gate::Page,
    guard::Guards,
    step::{Fault, Step},
    world::{Stage, World},
};

pub fn list_possible(world: &World, guards: Guards, steps: &mut Vec<Step>) {
    list_buyers_steps(world, steps);
    list_publishing(world, steps);
    steps.extend(world.sweeps(guards));
    list_following(world, steps);
    list_faults(world, steps);
}

fn list_buyers_steps(world: &World, steps: &mut Vec<Step>) {
    if world.left.orders > 0 {
        let order = world.purchases().count() as OrderId;
        // The buyers are alike, so it does not matter who comes first.
        let buyers = 0..if order == 0 { 1 } else { BUYERS as Buyer };
        let winners = buyers.filter(|buyer| world.gate.has_unit_for(*buyer));
        steps.extend(winners.map(|buyer| Step::Reserve(order, buyer)));
    }
    if world.left.cancels > 0 {
        steps.extend(world.ledger.live_orders().map(|(order, _)| Step::Cancel(order)));
    }
}

fn list_publishing(world: &World, steps: &mut Vec<Step>) {
    for (order, purchase) in world.purchases() {
        match purchase.stage {
            Stage::Reserved => {
                steps.extend([Step::Publish(order), Step::TimeOut(order), Step::Crash(order)]);
            }
            Stage::Queued => steps.extend([Step::Deliver(order), Step::LoseMessage(order)]),
            Stage::Done => {}
        }
    }
}

fn list_following(world: &World, steps: &mut Vec<Step>) {
    steps.extend(world.pages.iter().flatten().copied().map(Step::ApplyPage));
    let (from, head) = (world.gate.position, world.ledger.head());
    if world.pages.contains(&None) && from.cursor < head {
        steps.push(Step::ReadPage(Page { from, last: head, head }));
        if from.cursor + 1 < head {
            steps.push(Step::ReadPage(Page { from, last: from.cursor + 1, head }));
        }
    }
}

fn list_faults(world: &World, steps: &mut Vec<Step>) {
    if world.snapshot.is_some_and(|snapshot| snapshot != world.gate) {
        steps.push(Step::Fault(Fault::RollBack));
    }
    if world.left.faults == 0 {
        return;
    }
    steps.extend([Fault::Repair, Fault::Flush].map(Step::Fault));
    if world.snapshot.is_none() {
        steps.push(Step::Fault(Fault::Snapshot));
    }
    for (order, purchase) in world.purchases() {
        steps.push(Step::Fault(Fault::RepeatCommit(order)));
        if world.gate.has_unit_for(purchase.buyer) {
            steps.push(Step::Fault(Fault::RepeatReserve(order)));
        }
    }
}
