use std::collections::BTreeMap;

use crate::{
    bill::{Bill, NO_BILL, ProviderKind},
    buyer::{Buyer, BuyerKey},
    details::Details,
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

named_enum!(#[derive(Default)] PaymentState {
    #[default]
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
        PartlyRefunded => "partly_refunded",
        RefundFailed => "refund_failed",
        Disputed => "disputed",
        /// The details of a paid order have changed.
        Updated => "updated",
        Exchanged => "exchanged",
        /// It has got a tracking number, or a new one.
        Shipped => "shipped",
        CalledOff => "called_off",
        CheckedIn => "checked_in",
        CheckInUndone => "check_in_undone",
        /// A mail to one of many. Its "order" is the recipient, and its "version" the announcement.
        Announcement => "announcement",
        /// Of an account, like the next two. None is ever in a sale's log.
        VerifyEmail => "verify_email",
        ResetPassword => "reset_password",
        SignInCode => "sign_in_code",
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
    /// Less any that were refunded while the order stayed.
    pub quantity: i64,
    /// Goods, shipping and any added tax.
    pub total: Money,
    pub created_at_ms: i64,
    pub pay_by_ms: Option<i64>,
    pub paid_at_ms: Option<i64>,
    /// Why it was rejected, or that its sale was called off.
    pub reason: Option<String>,
    /// In the order's own currency. A stray payment in another one is not in it.
    pub refund_due: i64,
    pub metadata: BTreeMap<String, String>,
    /// Loaded only for a caller that asks for them.
    pub payments: Vec<Payment>,
    pub source: OrderSource,
    /// Of a red packet.
    pub share: Option<i64>,
    /// One for each unit, once it is paid, in a sale that has codes.
    pub codes: Vec<Code>,
    pub bill: Option<Box<Bill>>,
    pub details: Option<Box<Details>>,
    /// As they were when it was bought, like the SKU.
    pub item_name: String,
    pub variant_name: String,
}

impl Order {
    pub fn bill(&self) -> &Bill {
        self.bill.as_deref().unwrap_or(&NO_BILL)
    }

    pub(crate) fn bill_mut(&mut self) -> &mut Bill {
        self.bill.get_or_insert_default()
    }

    pub fn payment(&self, id: &str) -> Option<&Payment> {
        self.payments.iter().find(|payment| payment.id == id)
    }

    /// The item with its variant, as it was bought.
    pub fn title(&self) -> String {
        match self.variant_name.as_str() {
            "" => self.item_name.clone(),
            variant => format!("{}, {variant}", self.item_name),
        }
    }

    pub fn has_receipt(&self) -> bool {
        self.paid_at_ms.is_some() && self.total.amount > 0
    }

    pub fn goods_amount(&self) -> i64 {
        let Bill { shipping_amount, tax_amount, tax, .. } = *self.bill();
        let added_tax = if tax.is_some_and(|tax| !tax.included) { tax_amount } else { 0 };
        self.total.amount - shipping_amount - added_tax
    }

    pub fn bought_quantity(&self) -> i64 {
        let parts = self.bill().refunds.iter().filter(|refund| !refund.ends_order);
        self.quantity + parts.map(|refund| refund.quantity).sum::<i64>()
    }

    pub fn refunded_quantity(&self) -> i64 {
        self.bought_quantity()
            - if self.status == OrderStatus::Refunded { 0 } else { self.quantity }
    }

    /// From the moment that it is granted.
    pub fn refunded_amount(&self) -> i64 {
        if self.status == OrderStatus::Refunded {
            return self.total.amount;
        }
        self.bill().refunds.iter().map(|refund| refund.amount).sum()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Code {
    pub text: String,
    pub redeemed_at_ms: Option<i64>,
    /// When its unit was refunded while the order stayed.
    pub refunded_at_ms: Option<i64>,
    /// The operator who redeemed it.
    pub redeemed_by: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Payment {
    /// The checkout's own.
    pub id: String,
    pub money: Money,
    pub state: PaymentState,
    pub received_at_ms: i64,
    pub changed_at_ms: i64,
    /// `None` unless seckill itself can refund it.
    pub provider: Option<ProviderKind>,
    /// Its number in the sale, if it paid for the order.
    pub receipt: Option<i64>,
    /// While it is applied: how much of it the buyer is promised back.
    pub granted: i64,
    /// Until it is refunded whole: how much of it has gone back.
    pub returned: i64,
}

impl Payment {
    /// What the buyer is promised back, sent or not.
    pub fn promised(&self) -> i64 {
        if self.state == PaymentState::Applied { self.granted } else { self.money.amount }
    }

    pub fn paid_back(&self) -> i64 {
        if self.state == PaymentState::Refunded { self.money.amount } else { self.returned }
    }

    pub fn owed(&self) -> i64 {
        self.promised() - self.paid_back()
    }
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
    /// With `revival`: the units are for this order, which is about to be exchanged.
    pub exchange_of: Option<OrderId>,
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
