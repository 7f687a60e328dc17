//! Raffles: a seed that is fixed before the first entry, and one draw after the last.

pub mod drand;
pub mod recipe;
