//! The calls to the order service, grouped by what they are about. Messages become domain types here.

mod accounts;
mod announcements;
mod campaigns;
mod catalog;
mod channel;
mod entries;
mod error;
mod ledger;
mod lists;
mod monitor;
mod operators;
mod orders;
mod provider_tasks;
mod sales;
mod screening;
mod search;
mod shop;
mod sign_ins;

pub use accounts::Account;
pub use announcements::ReminderChange;
pub use channel::OrderClient;
pub use error::CallError;
pub use lists::{CodeAction, CodeUse, ListCounts, ListEdit};
pub use monitor::{StepCount, TrafficWindow};
pub use operators::{BuyerToErase, Operator, OperatorChange};
pub use search::OrderFilter;
pub use sign_ins::{Proven, ProviderIdentity, SignIn};
