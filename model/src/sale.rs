//! The model as stateright sees it.

use stateright::{Model, Property};

use crate::{bounds::Bounds, choices, guard::Guards, step::Step, world::World};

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
        choices::list_possible(world, self.guards, steps);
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
