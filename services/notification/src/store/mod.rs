//! All SQL. Deliveries are stored in batches, since a row for each costs more than sending it.

mod batch;
pub mod cleanup;
pub mod legacy;
pub mod log;
pub mod queue;
pub mod recording;

pub use batch::{Lane, Queue};
