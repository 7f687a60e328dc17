//! Drives a crowd against a gateway over real HTTP, and audits the result.

mod connection;
mod crowd;
mod report;
mod rush;

pub use crowd::Shop;
pub use report::Report;
pub use rush::{Rush, create_sale};
