//! A sale's transaction: lock its row, change its stock and orders, append one log record, commit.
//! Everything that takes or frees a unit goes through it.

mod codes;
pub mod grants;
mod locked_sale;
pub mod mailboxes;
pub mod new_orders;
pub mod order_changes;
mod transaction;
mod waiting_list;

pub use locked_sale::LockedSale;
pub use transaction::Ledger;
