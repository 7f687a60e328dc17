//! Names of release 0.1.0 that have since changed. Each is exported under its old path.

#[deprecated(note = "use `grpc::RpcChannel`")]
pub type Link = crate::grpc::RpcChannel;
