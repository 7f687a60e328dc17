//! Text that people type, save and read.

pub mod amounts;
pub mod catalogs;
pub mod colour;
pub mod language;
pub mod markdown;
pub mod money;
pub mod sale_sheet;
pub mod sheet;
pub mod time;
pub mod when;
