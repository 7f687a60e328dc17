//! The operators' handlers.

pub mod audit;
pub mod buyers;
pub mod campaigns;
pub mod codes;
pub mod dead_letters;
pub mod deliveries;
pub mod entries;
pub mod exports;
pub mod health;
pub mod items;
pub mod lists;
pub mod log;
pub mod look_alikes;
pub mod messages;
pub mod new_sales;
pub mod operators;
pub mod order_changes;
pub mod orders;
pub mod report;
pub mod sales;
mod sheet;
pub mod shipments;
pub mod shop;
pub mod traffic;
pub mod typed_values;
mod upload;
