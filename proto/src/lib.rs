//! The gRPC services and queue messages that wire seckill's services together.

mod changes;
mod convert;
mod deprecated;
mod names;

#[allow(clippy::all, clippy::unwrap_used)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/seckill.v1.rs"));
}

pub use convert::{Malformed, convert_all, into_all, required};
#[allow(deprecated)]
pub use deprecated::*;
pub use generated::*;
pub use names::Named;

/// The encoded `FileDescriptorSet`, for gRPC reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

/// The operator whose token is `SECKILL_ADMIN_TOKEN`.
pub const FIRST_ADMIN: &str = "admin";
pub const HEARTBEAT_EVERY: std::time::Duration = seckill_domain::uptime::HEARTBEAT_EVERY;
