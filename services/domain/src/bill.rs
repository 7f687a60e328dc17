//! What an order's amount is made of, and all that has happened to its money. A plain order that is
//! simply paid has no bill.

use crate::{names::named_enum, tax::Tax};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bill {
    pub shipping_amount: i64,
    pub tax_amount: i64,
    /// As it was when the order was made.
    pub tax: Option<Tax>,
    /// The sale requires details, and the buyer has not given them yet.
    pub needs_details: bool,
    /// A payment has begun, so the amount can no longer change.
    pub is_fixed: bool,
    /// When the hold was first kept past its deadline for a provider.
    pub overdue_since_ms: Option<i64>,
    /// The hold ends as soon as its sessions are closed.
    pub is_lapsing: bool,
    /// This list and the next two only grow, so an element's index is its number.
    pub sessions: Vec<PaymentSession>,
    pub refunds: Vec<Refund>,
    pub transfers: Vec<Transfer>,
    pub disputes: Vec<Dispute>,
    pub exchanged_at_ms: Option<i64>,
    pub shipment: Option<Shipment>,
    /// Of the parcels before an exchange.
    pub earlier_tracking_numbers: Vec<String>,
}

impl Bill {
    pub fn has_open_dispute(&self) -> bool {
        self.disputes.iter().any(|dispute| dispute.state == DisputeState::Open)
    }
}

pub(crate) static NO_BILL: Bill = Bill {
    shipping_amount: 0,
    tax_amount: 0,
    tax: None,
    needs_details: false,
    is_fixed: false,
    overdue_since_ms: None,
    is_lapsing: false,
    sessions: Vec::new(),
    refunds: Vec::new(),
    transfers: Vec::new(),
    disputes: Vec::new(),
    exchanged_at_ms: None,
    shipment: None,
    earlier_tracking_numbers: Vec::new(),
};

named_enum!(#[derive(Default)] ProviderKind {
    #[default]
    Stripe => "stripe",
    Alipay => "alipay",
});

impl ProviderKind {
    pub fn title(self) -> &'static str {
        match self {
            Self::Stripe => "Stripe",
            Self::Alipay => "Alipay",
        }
    }
}

/// A provider's page on which one order can be paid.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PaymentSession {
    pub provider: ProviderKind,
    pub state: SessionState,
    /// The scheme and host that the buyer comes back to.
    pub origin: String,
    pub is_mobile: bool,
    pub started_at_ms: i64,
    /// The time to pay that the buyer had left then.
    pub hold_left_ms: i64,
    /// The provider's.
    pub id: Option<String>,
    pub url: Option<String>,
    /// When the provider closes it without being asked.
    pub expires_at_ms: Option<i64>,
    /// Why the provider refused it.
    pub error: Option<String>,
}

named_enum!(#[derive(Default)] SessionState {
    /// Written down, and still to be made at the provider.
    #[default]
    Opening => "opening",
    Open => "open",
    /// The provider cannot close it, since the buyer has not used its link. The link works until it expires.
    Unvisited => "unvisited",
    /// The buyer has chosen a method that takes time.
    Processing => "processing",
    Paid => "paid",
    Closed => "closed",
});

/// Money that the buyer is promised back from the payment for the order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Refund {
    pub amount: i64,
    /// The units that were taken back.
    pub quantity: i64,
    pub ends_order: bool,
    /// The buyer is told.
    pub reason: Option<String>,
    pub reference: Option<String>,
    pub at_ms: i64,
    /// The order's version with it.
    pub order_version: i64,
}

/// One try to send money back from a payment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Transfer {
    pub payment_id: String,
    pub amount: i64,
    pub state: TransferState,
    /// The provider's.
    pub id: Option<String>,
    /// Rises when the provider answers with an error that it would repeat for the same key.
    pub attempt: i64,
    pub error: Option<String>,
    pub at_ms: i64,
}

named_enum!(#[derive(Default)] TransferState {
    /// Written down. The provider may or may not have it.
    #[default]
    Due => "due",
    Pending => "pending",
    Succeeded => "succeeded",
    /// It waits for an operator.
    Failed => "failed",
    /// It failed, and has been dealt with.
    Dropped => "dropped",
});

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dispute {
    pub id: String,
    pub payment_id: String,
    pub amount: i64,
    pub state: DisputeState,
}

named_enum!(
    /// In the only order in which one can follow another.
    #[derive(Default)] DisputeState {
        #[default]
        Open => "open",
        Lost => "lost",
        Won => "won",
    }
);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shipment {
    pub carrier: String,
    pub tracking_number: String,
    pub tracking_url: Option<String>,
}
