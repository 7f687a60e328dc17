use crate::generated::{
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

named!(Role {
    Admin => "admin",
    Support => "support",
    Door => "door",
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

/// For those that have a twin in the domain, which owns their names.
macro_rules! named_by_domain {
    ($($kind:ident),+) => {$(
        impl Named for $kind {
            fn name(self) -> &'static str {
                seckill_domain::$kind::try_from(self).map_or("unspecified", seckill_domain::$kind::name)
            }

            fn from_name(name: &str) -> Option<Self> {
                seckill_domain::$kind::from_name(name).map(Self::from)
            }
        }
    )+};
}

named_by_domain!(
    BuyerKind,
    EntryState,
    Event,
    ListKind,
    OrderSource,
    OrderStatus,
    PaymentState,
    Visibility
);
