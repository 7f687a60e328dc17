//! Each kind of id has a type of its own, so that one cannot be passed for another.

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub i64);

        impl From<$name> for i64 {
            fn from(id: $name) -> Self {
                id.0
            }
        }

        impl From<i64> for $name {
            fn from(id: i64) -> Self {
                Self(id)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(formatter)
            }
        }
    };
}

id!(CampaignId);
id!(ItemId);
id!(SaleId);
id!(VariantId);
id!(
    /// Rises with the time at which a gateway made it.
    OrderId
);
id!(
    /// Random. It stands for an entry in a raffle's public list.
    TicketId
);

impl SaleId {
    /// Where a sale's id names a block list: the list for all sales.
    pub const WHOLE_SHOP: Self = Self(0);
}
