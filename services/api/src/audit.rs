//! A sale's stock rows, order rows and gate, checked against each other.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Audit {
    pub sale_id: String,
    pub stock: i64,
    /// The stock rows' figure.
    pub available: i64,
    /// Units in unpaid orders, counted from the order rows.
    pub held: i64,
    /// Units in paid and fulfilled orders, counted from the order rows.
    pub sold: i64,
    /// Accepted purchases that the gate has not yet seen committed.
    pub queued: i64,
    pub gate_remaining: i64,
    /// What the paid and fulfilled orders cost, less their refunds, in the sale's currency.
    pub revenue: i64,
    /// The payment rows, added up for each currency.
    pub payments: Vec<PaymentTotals>,
    /// In a sale with codes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub codes: Option<CodeTotals>,
    /// In a red packet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub packet: Option<PacketTotals>,
    /// Whether nothing was in flight. Only then must the gate equal the books.
    pub at_rest: bool,
    pub consistent: bool,
    pub problems: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct PaymentTotals {
    pub currency: String,
    pub applied: i64,
    pub refund_due: i64,
    pub refunded: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct CodeTotals {
    pub issued: i64,
    pub redeemed: i64,
}

/// Counted from the order rows.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct PacketTotals {
    pub claimed: i64,
    pub unclaimed: i64,
}
