//! Local accounts: buyers who sign in with a password, and not with the shop's JWT.

mod deps;
mod hasher;
pub mod mails;
pub mod register;
pub mod reset_password;
pub mod sign_in;
mod tokens;
pub mod verify_email;

pub use deps::AccountDeps;
