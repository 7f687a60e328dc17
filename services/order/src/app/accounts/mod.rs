//! Local accounts: buyers who sign in with a password, a code or a provider, and not with the shop's JWT.

pub mod codes;
mod deps;
mod hasher;
pub mod identities;
pub mod mails;
mod ownership;
pub mod register;
pub mod reset_password;
pub mod sign_in;
mod tokens;
pub mod verify_email;

pub use deps::AccountDeps;
