//! Statements that reach many sales, and so would have to ask every shard.

pub mod announcements;
pub mod buyers;
pub mod orders;
pub mod provider_tasks;
pub mod sales;
pub mod traffic;
