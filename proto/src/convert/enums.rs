use seckill_domain as domain;

use super::Malformed;
use crate::generated as proto;

/// `$default` is the domain's value that the message writes as unspecified.
macro_rules! both_ways {
    ($kind:ident ($field:literal): $($value:ident),+) => {
        impl From<domain::$kind> for proto::$kind {
            fn from(value: domain::$kind) -> Self {
                match value {
                    $(domain::$kind::$value => Self::$value,)+
                }
            }
        }

        impl TryFrom<proto::$kind> for domain::$kind {
            type Error = Malformed;

            fn try_from(value: proto::$kind) -> Result<Self, Malformed> {
                match value {
                    $(proto::$kind::$value => Ok(Self::$value),)+
                    proto::$kind::Unspecified => Err(Malformed($field)),
                }
            }
        }
    };
    ($kind:ident = $default:ident: $($value:ident),+) => {
        impl From<domain::$kind> for proto::$kind {
            fn from(value: domain::$kind) -> Self {
                match value {
                    domain::$kind::$default => Self::Unspecified,
                    $(domain::$kind::$value => Self::$value,)+
                }
            }
        }

        impl From<proto::$kind> for domain::$kind {
            fn from(value: proto::$kind) -> Self {
                match value {
                    proto::$kind::Unspecified => Self::$default,
                    $(proto::$kind::$value => Self::$value,)+
                }
            }
        }
    };
}

both_ways!(BuyerKind("kind"): Account, Shop);
both_ways!(CodeSource("codes"): Generated, Uploaded);
both_ways!(EntryState("state"): Entered, Waiting, Ordered, Withdrawn, PassedOver);
both_ways!(Event("event"):
    Created, Rejected, Paid, Cancelled, Expired, Fulfilled, RefundDue, Refunded, VerifyEmail, ResetPassword,
    PartlyRefunded, RefundFailed, Disputed, Updated,
    Exchanged, Shipped, CalledOff, CheckedIn, CheckInUndone, Announcement, SignInCode);
both_ways!(ListKind("list"): Invited, Blocked, Codes, Access);
both_ways!(AnnouncementKind = Message: Reminder, CallOff);
both_ways!(Audience = Buyers: WaitingList, Entrants, Reminders);
both_ways!(OrderSource = Purchase: WaitingList, Raffle);
both_ways!(OrderStatus("status"): Queued, Unpaid, Paid, Fulfilled, Cancelled, Expired, Refunded, Rejected);
both_ways!(PaymentState("state"): Applied, RefundDue, Refunded);
both_ways!(ProviderKind("provider"): Stripe, Alipay);
both_ways!(QuestionKind = Text: Choice, Checkbox);
both_ways!(SessionState = Opening: Open, Unvisited, Processing, Paid, Closed);
both_ways!(TransferState = Due: Pending, Succeeded, Failed, Dropped);
both_ways!(DisputeState = Open: Lost, Won);
both_ways!(SaleKind = Sale: Raffle, RedPacket);
both_ways!(Visibility("visibility"): Public, Unlisted, Draft);

impl proto::OrderStatus {
    /// Whether an order with this status keeps its units and its buyer's one place in the sale.
    pub fn is_live(self) -> bool {
        self.try_into().is_ok_and(domain::OrderStatus::is_live)
    }
}
