//! What the shop is told about an order.

use seckill_domain::{Event, Order};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{operator_order::OperatorOrderView, scalars::Time};

/// The body of a webhook, as Standard Webhooks has it.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct OrderWebhook {
    /// Such as `order.paid`.
    pub r#type: String,
    /// Of the event, not of the attempt to send it.
    pub timestamp: Time,
    pub data: OperatorOrderView,
}

impl OrderWebhook {
    pub fn new(event: Event, at_ms: i64, order: Order) -> Self {
        Self {
            r#type: format!("order.{}", event.name()),
            timestamp: Time(at_ms),
            data: order.into(),
        }
    }
}
