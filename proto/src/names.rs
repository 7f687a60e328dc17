use crate::{
    BuyerKind, Channel, DeliveryState, EntryState, Event, ListKind, OrderSource, OrderStatus,
    PaymentState, Role, Visibility,
};

/// An enum whose values have the names that tables and the HTTP API use.
pub trait Named: Sized {
    fn name(self) -> &'static str;
    fn from_name(name: &str) -> Option<Self>;
}

macro_rules! named {
    ($kind:ty { $($value:ident => $name:literal,)+ }) => {
        impl Named for $kind {
            fn name(self) -> &'static str {
                match self {
                    $(Self::$value => $name,)+
                    #[allow(unreachable_patterns)]
                    Self::Unspecified => "unspecified",
                }
            }

            fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$value),)+
                    _ => None,
                }
            }
        }
    };
}

named!(BuyerKind {
    Account => "account",
    Shop => "shop",
});

named!(Event {
    Created => "created",
    Rejected => "rejected",
    Paid => "paid",
    Cancelled => "cancelled",
    Expired => "expired",
    Fulfilled => "fulfilled",
    RefundDue => "refund_due",
    Refunded => "refunded",
    VerifyEmail => "verify_email",
    ResetPassword => "reset_password",
});

named!(OrderStatus {
    Queued => "queued",
    Unpaid => "unpaid",
    Paid => "paid",
    Fulfilled => "fulfilled",
    Cancelled => "cancelled",
    Expired => "expired",
    Refunded => "refunded",
    Rejected => "rejected",
});

named!(Visibility {
    Public => "public",
    Unlisted => "unlisted",
    Draft => "draft",
});

named!(PaymentState {
    Applied => "applied",
    RefundDue => "refund_due",
    Refunded => "refunded",
});

named!(Role {
    Admin => "admin",
    Support => "support",
});

named!(Channel {
    Mail => "mail",
    Webhook => "webhook",
});

named!(DeliveryState {
    Pending => "pending",
    Sent => "sent",
    Skipped => "skipped",
    Failed => "failed",
});

named!(OrderSource {
    Unspecified => "purchase",
    WaitingList => "waiting_list",
    Raffle => "raffle",
});

named!(EntryState {
    Entered => "entered",
    Waiting => "waiting",
    Ordered => "ordered",
    Withdrawn => "withdrawn",
    PassedOver => "passed_over",
});

named!(ListKind {
    Invited => "invited",
    Blocked => "blocked",
    Codes => "codes",
});
