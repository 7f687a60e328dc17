//! The operators' use cases. `operator` is the name under which the log records a change.

pub mod audit;
pub mod buyers;
pub mod campaigns;
pub mod codes;
pub mod dead_letters;
pub mod deliveries;
pub mod expel;
pub mod health;
pub mod import;
mod import_changes;
pub mod items;
pub mod lists;
pub mod log;
pub mod look_alikes;
pub mod messages;
pub mod new_sales;
pub mod operators;
pub mod orders;
pub mod report;
pub mod sale_report;
pub mod sales;
pub mod scan;
pub mod shipments;
pub mod shop;
pub mod traffic;
pub mod typed_values;
pub mod upload;
