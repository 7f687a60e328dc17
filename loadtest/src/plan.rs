//! What a run is to do.

use std::time::Duration;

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

/// What a run does beyond its [`Plan`].
#[derive(Clone, Default)]
pub struct Options {
    /// For a rush: what follows each purchase.
    pub sequel: Option<Sequel>,
    /// Send the order events to the shop's own webhook receiver.
    pub real_webhooks: bool,
    /// Make ordinary sales, for a deployment whose release has no rehearsals.
    pub unmarked: bool,
    /// Make sales that admit one buyer for each mailbox.
    pub one_per_mailbox: bool,
}

#[derive(Clone)]
pub enum Sequel {
    /// The clock starts when all orders exist, and each is paid.
    Callbacks,
    /// The clock runs from each buyer's pass to their last webhook and mail.
    Life { shop: StandIn, mail_server: StandIn },
}

/// A receiver that the run plays itself.
#[derive(Clone)]
pub struct StandIn {
    /// The `host:port` at which it listens. The notification service must be able to reach it.
    pub address: String,
    /// Before each answer.
    pub delay: Duration,
}
