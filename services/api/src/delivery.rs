//! The log of mails and webhooks.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::scalars::{Id, Time};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Delivery)]
pub struct DeliveryView {
    pub id: Id,
    /// `mail` or `webhook`.
    pub channel: Cow<'static, str>,
    pub event: Cow<'static, str>,
    pub event_at: Time,
    pub sale_id: Option<Id>,
    pub order_id: Option<Id>,
    pub account_id: Option<String>,
    /// `pending`, `sent`, `skipped` (it had no recipient, or was no longer true) or `failed`.
    pub state: Cow<'static, str>,
    pub attempts: i64,
    pub next_attempt_at: Option<Time>,
    pub last_error: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = DeliveryCount)]
pub struct CountView {
    pub channel: Cow<'static, str>,
    pub event: Cow<'static, str>,
    pub state: Cow<'static, str>,
    pub count: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct DeliveryCounts {
    pub items: Vec<CountView>,
}

/// Which deliveries are to be sent again.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ResendAll {
    /// `failed`; `pending`, to try them now; or, with `sale_id`, `sent` or `skipped`.
    pub state: String,
    pub sale_id: Option<Id>,
    /// `mail` or `webhook`; by default, both.
    pub channel: Option<String>,
}
