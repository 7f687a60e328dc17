//! Rules and limits that release 0.1.0 had here. They are now in `seckill_domain`.

use seckill_domain::{self as domain, limits};

use crate::{generated::*, names::Named};

#[deprecated(note = "use `seckill_domain`")]
pub const HOLDER_BYTES: usize = size_of::<seckill_domain::BuyerKey>();
#[deprecated(note = "use `seckill_domain`")]
pub const MAX_BUYER_ID_BYTES: usize = limits::MAX_BUYER_ID_BYTES;
#[deprecated(note = "use `seckill_domain`")]
pub const MAX_EMAIL_BYTES: usize = limits::MAX_EMAIL_BYTES;
#[deprecated(note = "use `seckill_domain`")]
pub const MAX_CODE_BYTES: usize = limits::MAX_CODE_BYTES;
#[deprecated(note = "use `seckill_domain`")]
pub const MAX_LOCALE_BYTES: usize = limits::MAX_LOCALE_BYTES;
#[deprecated(note = "use `seckill_domain`")]
pub const MAX_QUANTITY: i64 = limits::MAX_QUANTITY;
#[deprecated(note = "use `seckill_domain`")]
pub const MAX_PAGE: usize = limits::MAX_PAGE;
#[deprecated(note = "use `seckill_domain`")]
pub const MAX_LIST_CHANGE: usize = limits::MAX_LIST_CHANGE;

impl Buyer {
    /// The buyer's key.
    #[deprecated(note = "use `seckill_domain`")]
    pub fn holder_of(kind: BuyerKind, id: &str) -> domain::BuyerKey {
        domain::Buyer::key_of(kind.name(), id)
    }
}

impl EntryState {
    /// Whether an order may yet come of it.
    #[deprecated(note = "use `seckill_domain`")]
    pub fn is_open(self) -> bool {
        self.try_into().is_ok_and(domain::EntryState::is_open)
    }
}

impl Entry {
    #[deprecated(note = "use `seckill_domain`")]
    pub fn holder(&self) -> &[u8] {
        self.wish.as_ref().map_or(&[], |wish| &wish.holder)
    }

    #[deprecated(note = "use `seckill_domain`")]
    pub fn variant_id(&self) -> i64 {
        self.wish.as_ref().map_or(0, |wish| wish.variant_id)
    }

    #[deprecated(note = "use `seckill_domain`")]
    pub fn quantity(&self) -> i64 {
        self.wish.as_ref().map_or(0, |wish| wish.quantity)
    }
}

impl Rules {
    #[deprecated(note = "use `seckill_domain`")]
    pub fn is_raffle(&self) -> bool {
        self.kind() == SaleKind::Raffle
    }

    #[deprecated(note = "use `seckill_domain`")]
    pub fn is_red_packet(&self) -> bool {
        self.kind() == SaleKind::RedPacket
    }

    #[deprecated(note = "use `seckill_domain`")]
    pub fn has_codes(&self) -> bool {
        self.codes() != CodeSource::Unspecified
    }
}

/// When a sale's waiting list stops being served: a week after its first holds can have lapsed.
#[deprecated(note = "use `seckill_domain`")]
pub fn waiting_list_end_ms(ends_at_ms: i64, pay_within_secs: i64, raffle: Option<&Raffle>) -> i64 {
    let raffle = raffle.cloned().map(domain::Raffle::from);
    domain::waiting_list_end_ms(ends_at_ms, pay_within_secs, raffle.as_ref())
}

impl Reservation {
    /// The order as it stands until it is committed, less what only the catalog knows.
    #[deprecated(note = "use `seckill_domain`")]
    pub fn into_queued_order(self, sale_id: i64) -> Order {
        Order {
            id: self.order_id,
            sale_id,
            variant_id: self.variant_id,
            holder: self.holder,
            buyer: self.buyer,
            status: OrderStatus::Queued.into(),
            quantity: self.quantity,
            amount: self.amount,
            created_at_ms: self.created_at_ms,
            ..Order::default()
        }
    }
}

impl change::Kind {
    #[deprecated(note = "use `seckill_domain`")]
    pub fn name(&self) -> &'static str {
        domain::Change::try_from(Change::from(self.clone()))
            .map_or("unspecified", |change| change.name())
    }
}
