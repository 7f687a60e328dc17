//! Conversions between messages and the domain's types. A message that lacks what the domain's type
//! must have is [`Malformed`] here, and never a default further in.

mod changes;
mod checkout;
mod entries;
mod enums;
mod malformed;
mod mirror;
mod orders;
mod rules;
mod sale_edits;
mod sales;
mod screening;

pub use malformed::{Malformed, convert_all, into_all, required};
