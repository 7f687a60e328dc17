//! The seller's figures, and their comparison with the providers'.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::scalars::{Id, Time};

/// A payment counts on the day that it came, and a refund on the day that it was granted.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct ReportRow {
    pub sale_id: Id,
    pub item: String,
    /// In the sale's time zone.
    #[schema(format = Date)]
    pub day: String,
    pub currency: String,
    pub orders: i64,
    pub units: i64,
    /// All that was paid, with shipping and tax.
    pub revenue: i64,
    pub shipping: i64,
    pub tax: i64,
    pub refunds: i64,
    /// The tax within `refunds`.
    pub refunded_tax: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Report {
    pub items: Vec<ReportRow>,
}

/// Units and revenue are those of the orders that are paid now, less their refunds.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct SaleReport {
    pub currency: String,
    /// Who came to the waiting room or entered the raffle. A room's count is gone a week after the end.
    pub queued: Option<i64>,
    /// Orders that were made.
    pub bought: i64,
    /// Orders that were paid, also if they were refunded later.
    pub paid: i64,
    pub variants: Vec<VariantReport>,
    pub from: Time,
    pub step_secs: i64,
    /// The units that were bought in each step.
    pub units: Vec<i64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct VariantReport {
    pub variant_id: Id,
    pub units: i64,
    pub revenue: i64,
}

/// One step through a sale.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Reconciliation {
    /// The orders that a provider was asked about.
    pub compared: i64,
    pub differences: Vec<Difference>,
    /// The `after` of the next step; null after the last.
    pub next: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Difference {
    pub order_id: Id,
    pub provider: String,
    pub detail: String,
    /// Whether the books have been brought in line.
    pub repaired: bool,
}
