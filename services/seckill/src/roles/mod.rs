//! The commands that run services.

pub mod gateway;
pub mod migrate;
mod mysql;
pub mod notification;
pub mod order;
mod process;

pub use process::{Process, listen};
