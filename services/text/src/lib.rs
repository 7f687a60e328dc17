//! Text that people type, save and read.

pub mod amounts;
pub mod catalogs;
pub mod colour;
pub mod encoding;
pub mod language;
pub mod list_sheet;
pub mod markdown;
pub mod money;
pub mod sale_sheet;
pub mod sheet;
pub mod shipment_sheet;
pub mod time;
pub mod values;
pub mod zone;
