//! The storefront and the console. Their pages are the same for everybody, and their scripts get all
//! that is personal or live from the API. Only those that links in mails lead to are made one by one.

pub mod account_links;
pub mod assets;
mod brand;
pub mod console;
mod file;
mod message;
pub mod order_links;
pub mod providers;
pub mod receipt;
mod site;
mod state;
pub mod storefront;
pub mod tickets;
pub mod unsubscribe;
mod words;

pub use brand::{Brand, Colour};
pub use message::not_found;
pub use state::PageState;
