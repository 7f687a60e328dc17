//! The gRPC services and queue messages that wire seckill's services together.

mod accessors;
mod changes;
mod convert;
mod names;

#[allow(clippy::all, clippy::unwrap_used)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/seckill.v1.rs"));
}

pub use accessors::waiting_list_end_ms;
pub use convert::{Malformed, convert_all, into_all, required};
pub use generated::*;
pub use names::Named;
use seckill_domain::limits;

/// The encoded `FileDescriptorSet`, for gRPC reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

pub const HOLDER_BYTES: usize = size_of::<seckill_domain::BuyerKey>();
pub const MAX_BUYER_ID_BYTES: usize = limits::MAX_BUYER_ID_BYTES;
pub const MAX_EMAIL_BYTES: usize = limits::MAX_EMAIL_BYTES;
pub const MAX_CODE_BYTES: usize = limits::MAX_CODE_BYTES;
pub const MAX_LOCALE_BYTES: usize = limits::MAX_LOCALE_BYTES;
/// The most units in one order.
pub const MAX_QUANTITY: i64 = limits::MAX_QUANTITY;
/// The most ids that one call may ask for, and the most rows that a list returns.
pub const MAX_PAGE: usize = limits::MAX_PAGE;
/// The most values in one change to a list.
pub const MAX_LIST_CHANGE: usize = limits::MAX_LIST_CHANGE;

/// The operator whose token is `SECKILL_ADMIN_TOKEN`.
pub const FIRST_ADMIN: &str = "admin";
pub const HEARTBEAT_EVERY: std::time::Duration = seckill_domain::uptime::HEARTBEAT_EVERY;
