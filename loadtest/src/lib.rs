//! Drives a crowd against gateways over real HTTP and audits the result, and the baselines and
//! experiments to compare that with. None of it is in the product's serving path.

pub mod baselines;
mod connection;
mod crowd;
pub mod experiments;
mod interrupt;
mod message;
mod new_sales;
mod plan;
mod receivers;
mod report;
mod run;
mod scenarios;
mod shop;
mod tally;
mod usage;
mod watch;

pub use plan::{Options, Plan, Scenario, Sequel, StandIn};
pub use report::Report;
pub use run::Run;
pub use shop::Shop;
