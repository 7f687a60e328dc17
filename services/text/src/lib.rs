//! Text that people type, save and read.

pub mod amounts;
pub mod catalogs;
pub mod colour;
pub mod language;
pub mod money;
pub mod sheet;
pub mod time;
pub mod when;
