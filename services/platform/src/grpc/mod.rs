//! gRPC between the services: every call is authenticated, traced and has a deadline.

mod balancer;
mod channel;
mod conflict;
mod credentials;
mod server;

pub use channel::RpcChannel;
pub use conflict::{conflict, conflict_code};
pub use server::{Listener, Services, serve};
pub use tonic::transport::Identity;

#[allow(deprecated)]
pub use crate::deprecated::Link;

/// The largest message either way: a thousand sales with long descriptions fit.
pub const MAX_MESSAGE_BYTES: usize = 128 << 20;
