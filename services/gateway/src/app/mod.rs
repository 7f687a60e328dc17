//! The use cases, one in each file. They know nothing of HTTP.

pub mod account;
pub mod admin;
pub mod browse;
mod challenge;
mod checkout;
pub mod entry;
mod error;
pub mod find_sale;
pub mod identity;
pub mod limits;
pub mod operator_session;
pub mod orders;
mod page_cache;
pub mod pass;
mod pass_signer;
pub mod payment;
pub mod picture;
mod picture_cache;
pub mod providers;
pub mod purchase;
pub mod reminder;
pub mod session;
mod shop;
mod state;

pub use challenge::Challenges;
pub use checkout::{Checkout, Payments};
pub use error::Error;
pub use page_cache::SharedBody;
pub use pass_signer::Passes;
pub use shop::Shop;
pub use state::{App, campaign_cache, long_poll_limit};
