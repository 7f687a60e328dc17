//! What a run is to do.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Scenario {
    Rush,
    Stampede,
    Opening,
    Journey,
    Browse,
    Room,
}

#[derive(Clone, Copy, Serialize)]
pub struct Plan {
    pub scenario: Scenario,
    pub buyers: usize,
    /// Of all sales together.
    pub stock: usize,
    pub sales: usize,
    pub connections: usize,
    /// Buyers a second, if they do not just take turns on the connections.
    pub rate: Option<f64>,
    pub mail: bool,
}
