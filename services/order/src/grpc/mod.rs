//! The gRPC services. They convert messages to the domain's types, call one use case, and convert
//! its answer back. They decide nothing.

mod accounts;
mod announcements;
mod batch;
mod campaigns;
mod catalog;
mod doors;
mod entries;
mod ledger;
mod lists;
mod monitor;
mod operators;
mod orders;
mod provider_tasks;
mod reply;
mod screening;
mod services;
mod shop;
mod sign_ins;

pub use services::services;
