//! One sale's tables. Whoever writes to them holds the lock on the sale's row.

pub mod announcements;
pub mod books;
pub mod codes;
pub mod entries;
mod goods;
pub mod header;
pub mod history;
pub mod list_members;
pub mod log;
pub mod mailboxes;
pub mod order_updates;
pub mod orders;
pub mod payments;
pub mod provider_tasks;
pub mod raffles;
pub mod recipients;
pub mod reminders;
pub mod removal;
pub mod sales;
pub mod stocks;
pub mod takings;
pub mod traffic;
pub mod variants;
