//! One parser for each kind of value, for cells, flags and form fields alike.

pub mod address;
pub mod cells;
pub mod currency;
pub mod dates;
pub mod durations;
pub mod numbers;
pub mod remarks;
#[cfg(test)]
mod tests;
pub mod times;

pub use durations::{duration, later};
pub use numbers::{amount, count};
pub use times::time;
