//! Paying and refunding through a provider. What is meant is written into the order first, the call
//! is made outside any transaction, and what came of it is written down as another change.

pub mod amounts;
pub mod follow;
pub mod jobs;
pub mod notifications;
pub mod reconcile;
