//! The model as stateright sees it.

use stateright::{Model, Property};

use crate::{
    guard::Guards,
    step::{self, Step},
    world::World,
};

/// How much may happen in one run. Crashes, time-outs and lost messages need no bound of their own,
/// since each can befall an order only once.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub struct Bounds {
    pub stock: i8,
    /// At most 3.
    pub orders: u8,
    pub cancels: u8,
    /// Flushes, rollbacks, repairs and repeats, in any mix.
    pub faults: u8,
}

pub struct Sale {
    pub bounds: Bounds,
    pub guards: Guards,
    pub properties: Vec<Property<Self>>,
}

impl Model for Sale {
    type State = World;
    type Action = Step;

    fn init_states(&self) -> Vec<World> {
        vec![World::new(self.bounds)]
    }

    fn actions(&self, world: &World, steps: &mut Vec<Step>) {
        step::list_possible(world, self.guards, steps);
    }

    fn next_state(&self, world: &World, step: Step) -> Option<World> {
        Some(world.after(step, self.guards))
    }

    fn properties(&self) -> Vec<Property<Self>> {
        let copy = |property: &Property<Self>| Property {
            expectation: property.expectation.clone(),
            ..*property
        };
        self.properties.iter().map(copy).collect()
    }
}
