//! gRPC between the services: every call is authenticated, traced and has a deadline.

mod balancer;
mod channel;
mod server;

pub use channel::RpcChannel;
pub use server::{Listener, Services, serve};
pub use tonic::transport::Identity;
use tonic::{Code, Status, metadata::MetadataValue};

#[allow(deprecated)]
pub use crate::deprecated::Link;
use crate::secret::Secret;

/// The largest message either way: a thousand sales with long descriptions fit.
pub const MAX_MESSAGE_BYTES: usize = 128 << 20;

const CONFLICT_CODE: &str = "seckill-conflict";

/// The values of the `authorization` header that calls may carry. The first is the one to send.
fn credentials(secret: &Secret) -> Vec<String> {
    let keys = secret.keys("seckill v1 grpc");
    keys.each().map(|key| format!("Bearer {}", blake3::Hash::from(*key).to_hex())).collect()
}

/// A refusal because of the present state, with a code that clients can act on.
pub fn conflict(code: &str, detail: impl Into<String>) -> Status {
    let mut status = Status::new(Code::FailedPrecondition, detail);
    if let Ok(code) = MetadataValue::try_from(code) {
        status.metadata_mut().insert(CONFLICT_CODE, code);
    }
    status
}

pub fn conflict_code(status: &Status) -> Option<&str> {
    status.metadata().get(CONFLICT_CODE)?.to_str().ok()
}
