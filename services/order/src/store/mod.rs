//! All SQL. A function runs in the connection or the transaction that its caller brings.
//!
//! Records that no rule looks into (accounts, operators and their actions, leases, pictures, traffic,
//! books and log records) are kept as their protobuf messages.

pub mod across;
mod columns;
pub mod global;
pub mod sale;
