//! An order's life after its commit.

mod batch;
mod expiry;
mod rules;
mod store;
mod uptime;

pub use expiry::keep_expiring;
pub use uptime::beat;
