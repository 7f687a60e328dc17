//! The seams: all that the gateway keeps or asks outside its own memory.

pub mod batcher;
pub mod counts;
pub mod gate;
pub mod ids;
pub mod notification_client;
pub mod order_client;
pub mod redis_link;
pub mod room;
pub mod sessions;
pub mod submit;
mod unavailable;

pub use unavailable::Unavailable;
