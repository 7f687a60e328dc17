//! What operators do to one order, or to all of a sale's.

use seckill_domain::{Change, Exchange, RefundRequest};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{scalars::Id, scalars::Time};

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

/// Without `amount`, `quantity` or `codes`, it is for all that is left.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Refund {
    /// Whether the units go back on sale; if not, the stock is lowered by them. By default they
    /// do, unless the order was fulfilled or their codes were redeemed.
    pub restock: Option<bool>,
    /// With units, the default is their price.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amount: Option<i64>,
    /// How many units are taken back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quantity: Option<i64>,
    /// Which units are taken back, by their codes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub codes: Option<Vec<String>>,
    /// The buyer is told. Up to 500 characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The same one again changes nothing, so that a part is safe to repeat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
}

impl From<Refund> for Change {
    fn from(Refund { restock, amount, quantity, codes, reason, reference }: Refund) -> Self {
        let request = RefundRequest {
            amount,
            quantity,
            codes: codes.unwrap_or_default(),
            restock,
            reason,
            reference,
        };
        // The last release's order service knows only the first.
        if request == (RefundRequest { restock, ..RefundRequest::default() }) {
            Self::Refund { restock }
        } else {
            Self::GrantRefund(Box::new(request))
        }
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
    /// Present if orders were left out although their status allows the change, as when a refund is for more than is left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refused: Option<i64>,
}

/// The order keeps its amount. One that was fulfilled becomes `paid`, since it has to be sent again.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ExchangeRequest {
    pub variant_id: Id,
    /// Whether the old units go back on sale. By default they do, unless the order was fulfilled.
    pub restock: Option<bool>,
}

impl From<ExchangeRequest> for Change {
    fn from(ExchangeRequest { variant_id, restock }: ExchangeRequest) -> Self {
        Self::Exchange(Box::new(Exchange {
            variant_id: variant_id.into(),
            restock,
            ..Exchange::default()
        }))
    }
}
