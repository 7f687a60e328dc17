//! What operators do to one order, or to all of a sale's.

use seckill_domain::Change;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::scalars::Time;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Extension {
    pub pay_by: Time,
}

impl From<Extension> for Change {
    fn from(body: Extension) -> Self {
        Self::Extend { pay_by_ms: body.pay_by.0 }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Refund {
    /// Whether the units go back on sale; if not, the stock is lowered by them. By default they
    /// do, unless the order was fulfilled.
    pub restock: Option<bool>,
}

impl From<Refund> for Change {
    fn from(body: Refund) -> Self {
        Self::Refund { restock: body.restock }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PaidBack {
    /// By default, all that are owed back.
    pub payment_id: Option<String>,
}

impl From<PaidBack> for Change {
    fn from(body: PaidBack) -> Self {
        Self::MarkRefunded { payment_id: body.payment_id }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Changed {
    pub changed: i64,
}
