//! The seam through which reservations reach the order service.

use async_trait::async_trait;
use prost::Message;
use seckill_platform::{amqp::Publisher, grpc::Link};
use seckill_proto::KillMessage;

use crate::{Unavailable, upstream::Upstream};

#[async_trait]
pub trait Submitter: Send + Sync {
    /// After `Ok` the reservations are on disk outside the gate, and will become orders without
    /// anything more from us. After an error they may or may not. Submitting twice is harmless.
    async fn submit(&self, kills: KillMessage) -> Result<(), Unavailable>;
}

/// Publishes to the kill queue.
pub struct QueueSubmitter(pub Publisher);

#[async_trait]
impl Submitter for QueueSubmitter {
    async fn submit(&self, kills: KillMessage) -> Result<(), Unavailable> {
        let published = self.0.publish(&kills.encode_to_vec()).await;
        published.map_err(|error| Unavailable::new("RabbitMQ cannot answer", error))
    }
}

/// Has the order service commit them there and then.
pub struct CommitSubmitter(Upstream);

impl CommitSubmitter {
    pub fn new(order_service: Link) -> Self {
        Self(Upstream::new(order_service))
    }
}

#[async_trait]
impl Submitter for CommitSubmitter {
    async fn submit(&self, kills: KillMessage) -> Result<(), Unavailable> {
        self.0.ledger().commit(kills).await?;
        Ok(())
    }
}
