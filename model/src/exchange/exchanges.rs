//! The model as stateright sees it.

use stateright::{Model, Property};

use super::world::{Step, World};
use crate::guard::Guards;

pub(crate) struct Exchanges {
    pub guards: Guards,
    pub properties: fn() -> Vec<Property<Self>>,
    /// By name. Otherwise all of the properties are checked.
    pub only: Option<&'static str>,
}

impl Model for Exchanges {
    type State = World;
    type Action = Step;

    fn init_states(&self) -> Vec<World> {
        vec![World::new()]
    }

    fn actions(&self, world: &World, steps: &mut Vec<Step>) {
        steps.extend(world.unprompted_steps(self.guards));
        world.list_prompted_steps(steps);
    }

    fn next_state(&self, world: &World, step: Step) -> Option<World> {
        let mut next = world.clone();
        next.take(step, self.guards);
        Some(next)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        let all = (self.properties)().into_iter();
        all.filter(|property| self.only.is_none_or(|name| name == property.name)).collect()
    }
}
