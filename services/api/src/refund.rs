//! Money that goes back.

use std::borrow::Cow;

use seckill_domain::{self as domain, Dispute, Transfer};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::scalars::Time;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct GrantedRefund {
    pub amount: i64,
    /// The units that were taken back.
    pub quantity: i64,
    pub reason: Option<String>,
    pub at: Time,
}

impl From<&domain::Refund> for GrantedRefund {
    fn from(refund: &domain::Refund) -> Self {
        let domain::Refund { amount, quantity, at_ms, .. } = *refund;
        Self { amount, quantity, reason: refund.reason.clone(), at: Time(at_ms) }
    }
}

/// One try to send money back from a payment.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Transfer)]
pub struct TransferView {
    /// The provider's.
    pub id: Option<String>,
    pub payment_id: String,
    pub amount: i64,
    /// `due`, `pending`, `succeeded`, `failed`, or `dropped` once a failure has been dealt with.
    pub state: Cow<'static, str>,
    pub error: Option<String>,
    pub at: Time,
}

impl From<&Transfer> for TransferView {
    fn from(transfer: &Transfer) -> Self {
        let Transfer { id, payment_id, amount, state, error, at_ms, .. } = transfer.clone();
        Self { id, payment_id, amount, state: state.name().into(), error, at: Time(at_ms) }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Dispute)]
pub struct DisputeView {
    pub id: String,
    pub payment_id: String,
    pub amount: i64,
    /// `open`, `lost` or `won`.
    pub state: Cow<'static, str>,
}

impl From<&Dispute> for DisputeView {
    fn from(dispute: &Dispute) -> Self {
        let Dispute { id, payment_id, amount, state } = dispute.clone();
        Self { id, payment_id, amount, state: state.name().into() }
    }
}
