//! The operators' commands. Each is a client of the operators' API.

mod audit;
mod campaign;
mod codes;
mod command;
mod dead_letters;
mod deliveries;
mod erase;
mod lists;
mod log;
mod look_alikes;
mod operators;
mod orders;
pub mod output;
mod paths;
mod payments;
mod sale;
mod shop;
mod sign_ins;
mod upload;

pub use audit::{Audit, print_audits};
pub use campaign::Campaign;
pub use codes::Codes;
pub use command::Command;
pub use dead_letters::DeadLetters;
pub use deliveries::Deliveries;
pub use erase::Erase;
pub use lists::Lists;
pub use log::Log;
pub use look_alikes::LookAlikes;
pub use operators::Operators;
pub use orders::Orders;
pub use paths::parse_id;
pub use payments::Payments;
pub use sale::Sale;
pub use shop::Shop;
pub use sign_ins::SignIns;
