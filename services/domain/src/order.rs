use std::collections::BTreeMap;

use crate::{
    buyer::{Buyer, BuyerKey},
    ids::{OrderId, SaleId, VariantId},
    money::Money,
    names::named_enum,
};

named_enum!(#[derive(Default)] OrderStatus {
    /// Reserved at the gate and not yet committed. Never stored.
    #[default]
    Queued => "queued",
    Unpaid => "unpaid",
    Paid => "paid",
    Fulfilled => "fulfilled",
    Cancelled => "cancelled",
    Expired => "expired",
    Refunded => "refunded",
    Rejected => "rejected",
});

impl OrderStatus {
    /// Whether an order with this status keeps its units, and counts as its buyer's one order.
    pub fn is_live(self) -> bool {
        matches!(self, Self::Unpaid | Self::Paid | Self::Fulfilled)
    }
}

named_enum!(#[derive(Default)] OrderSource {
    /// The buyer took the units at the gate.
    #[default]
    Purchase => "purchase",
    WaitingList => "waiting_list",
    Raffle => "raffle",
});

named_enum!(PaymentState {
    Applied => "applied",
    RefundDue => "refund_due",
    Refunded => "refunded",
});

named_enum!(
    /// What a mail or a webhook can be about.
    Event {
        Created => "created",
        Rejected => "rejected",
        Paid => "paid",
        Cancelled => "cancelled",
        Expired => "expired",
        Fulfilled => "fulfilled",
        RefundDue => "refund_due",
        Refunded => "refunded",
        /// Of an account, like the next. Neither is ever in a sale's log.
        VerifyEmail => "verify_email",
        ResetPassword => "reset_password",
    }
);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Order {
    pub id: OrderId,
    pub sale_id: SaleId,
    pub variant_id: VariantId,
    pub sku: Option<String>,
    pub buyer_key: BuyerKey,
    /// Left out of the answer to a purchase, which names nobody.
    pub buyer: Option<Buyer>,
    pub status: OrderStatus,
    /// 0 while queued. It rises with each change.
    pub version: i64,
    pub quantity: i64,
    pub total: Money,
    pub created_at_ms: i64,
    pub pay_by_ms: Option<i64>,
    pub paid_at_ms: Option<i64>,
    /// Why it was rejected.
    pub reason: Option<String>,
    pub refund_due: i64,
    pub metadata: BTreeMap<String, String>,
    /// Loaded only for a caller that asks for them.
    pub payments: Vec<Payment>,
    pub source: OrderSource,
    /// Of a red packet.
    pub share: Option<i64>,
    /// One for each unit, once it is paid, in a sale that has codes.
    pub codes: Vec<Code>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code {
    pub text: String,
    pub redeemed_at_ms: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Payment {
    /// The checkout's own.
    pub id: String,
    pub money: Money,
    pub state: PaymentState,
    pub received_at_ms: i64,
    pub changed_at_ms: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HistoryEntry {
    pub version: i64,
    pub at_ms: i64,
    pub action: String,
    /// After the action.
    pub status: OrderStatus,
    /// `buyer`, `checkout`, `system` or `operator:NAME`.
    pub actor: String,
}

/// Units for a buyer, on their way to becoming an order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reservation {
    pub order_id: OrderId,
    pub buyer_key: BuyerKey,
    /// A revival has none.
    pub buyer: Option<Buyer>,
    pub variant_id: VariantId,
    pub quantity: i64,
    /// For all units, at the price that the gateway saw.
    pub amount: i64,
    pub created_at_ms: i64,
    /// For an expired order that a late payment is about to revive.
    pub revival: bool,
}

impl Reservation {
    /// The order as it stands until it is committed, without the SKU and the currency.
    pub fn into_queued_order(self, sale_id: SaleId) -> Order {
        Order {
            id: self.order_id,
            sale_id,
            variant_id: self.variant_id,
            buyer_key: self.buyer_key,
            buyer: self.buyer,
            quantity: self.quantity,
            total: Money::new(self.amount, ""),
            created_at_ms: self.created_at_ms,
            ..Order::default()
        }
    }
}
