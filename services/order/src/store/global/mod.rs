//! The tables that belong to no sale, and look-ups by a value that is unique across sales.

pub mod account_mails;
pub mod accounts;
pub mod campaigns;
pub mod codes;
pub mod erasures;
pub mod items;
pub mod leases;
pub mod operator_log;
pub mod operators;
pub mod pictures;
pub mod profile;
pub mod uptime;
