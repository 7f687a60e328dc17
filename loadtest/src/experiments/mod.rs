//! The classic questions of a flash sale, put to a real MySQL.

mod delay;
pub mod ids;
pub mod locks;
pub(crate) mod scratch;
mod ways;
