//! Stripe Checkout.

mod amounts;
mod client;
mod objects;
mod provider;
mod signature;

pub use provider::Stripe;
