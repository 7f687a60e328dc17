//! Runs of the checker. They go breadth first, so that a counterexample is short.

use std::fmt;

use stateright::{Checker, HasDiscoveries, Model};

use crate::{
    bounds::Bounds,
    guarantee::Guarantee,
    guard::{Guard, Guards},
    sale::Sale,
    situation,
    step::Step,
};

#[derive(Debug)]
pub struct Counterexample {
    broken: &'static str,
    steps: Vec<Step>,
}

impl fmt::Display for Counterexample {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "\"{}\" is broken by:", self.broken)?;
        self.steps.iter().try_for_each(|step| writeln!(out, "  {step:?}"))
    }
}

/// Checks every guarantee in every state, with all guards in place. Gives the number of states.
pub fn check_all(bounds: Bounds) -> Result<usize, Counterexample> {
    let properties = Guarantee::ALL.map(Guarantee::property).into();
    explore(Sale { bounds, guards: Guards::ALL, properties })
}

pub fn find_breach(bounds: Bounds, removed: Guard, guarantee: Guarantee) -> Option<Counterexample> {
    let guards = Guards { removed: Some(removed) };
    explore(Sale { bounds, guards, properties: vec![guarantee.property()] }).err()
}

pub fn unreached_situations(bounds: Bounds) -> Vec<&'static str> {
    let sale = Sale { bounds, guards: Guards::ALL, properties: situation::properties() };
    let checker = sale.checker().spawn_bfs().join();
    let reached = checker.discoveries();
    let names = checker.model().properties.iter().map(|property| property.name);
    names.filter(|name| !reached.contains_key(name)).collect()
}

fn explore(sale: Sale) -> Result<usize, Counterexample> {
    let checker = sale.checker().finish_when(HasDiscoveries::AnyFailures).spawn_bfs().join();
    match checker.discoveries().into_iter().next() {
        Some((broken, path)) => Err(Counterexample { broken, steps: path.into_actions() }),
        None => Ok(checker.unique_state_count()),
    }
}
