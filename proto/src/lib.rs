//! The gRPC services and queue messages that wire seckill's services together.

mod changes;
mod names;

#[allow(clippy::all, clippy::unwrap_used)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/seckill.v1.rs"));
}

pub use generated::*;
pub use names::Named;

/// The encoded `FileDescriptorSet`, for gRPC reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

pub const HOLDER_BYTES: usize = 16;
pub const MAX_BUYER_ID_BYTES: usize = 255;
pub const MAX_EMAIL_BYTES: usize = 254;
pub const MAX_CODE_BYTES: usize = 200;
pub const MAX_LOCALE_BYTES: usize = 35;
/// The most units in one order.
pub const MAX_QUANTITY: i64 = 1_000;
/// The most ids that one call may ask for, and the most rows that a list returns.
pub const MAX_PAGE: usize = 1_000;
/// The most values in one change to a list.
pub const MAX_LIST_CHANGE: usize = 100_000;

/// The operator whose token is `SECKILL_ADMIN_TOKEN`.
pub const FIRST_ADMIN: &str = "admin";
pub const HEARTBEAT_EVERY: std::time::Duration = std::time::Duration::from_secs(1);

impl Buyer {
    /// What stands for a buyer at the gate, in orders and in logs, so it is a stored format.
    /// The kind is part of it, so that no JWT's subject can pose as a local account.
    pub fn holder_of(kind: BuyerKind, id: &str) -> [u8; HOLDER_BYTES] {
        let mut holder = [0; HOLDER_BYTES];
        let mut hasher = blake3::Hasher::new();
        hasher.update(kind.name().as_bytes()).update(b":").update(id.as_bytes());
        holder.copy_from_slice(&hasher.finalize().as_bytes()[..HOLDER_BYTES]);
        holder
    }
}

impl OrderStatus {
    /// Whether an order with this status keeps its units and its buyer's one place in the sale.
    pub fn is_live(self) -> bool {
        matches!(self, Self::Unpaid | Self::Paid | Self::Fulfilled)
    }
}

impl EntryState {
    /// Whether an order may yet come of it.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Entered | Self::Waiting)
    }
}

impl Entry {
    pub fn holder(&self) -> &[u8] {
        self.wish.as_ref().map_or(&[], |wish| &wish.holder)
    }

    pub fn variant_id(&self) -> i64 {
        self.wish.as_ref().map_or(0, |wish| wish.variant_id)
    }

    pub fn quantity(&self) -> i64 {
        self.wish.as_ref().map_or(0, |wish| wish.quantity)
    }
}

impl Rules {
    pub fn is_raffle(&self) -> bool {
        self.kind() == SaleKind::Raffle
    }

    pub fn is_red_packet(&self) -> bool {
        self.kind() == SaleKind::RedPacket
    }

    pub fn has_codes(&self) -> bool {
        self.codes() != CodeSource::Unspecified
    }
}

/// When a sale's waiting list stops being served: a week after its first holds can have lapsed.
pub fn waiting_list_end_ms(ends_at_ms: i64, pay_within_secs: i64, raffle: Option<&Raffle>) -> i64 {
    const WEEK_SECS: i64 = 7 * 24 * 3600;
    let last_order_ms = raffle.map_or(ends_at_ms, |raffle| raffle.drawn_at_ms.unwrap_or(i64::MAX));
    last_order_ms.saturating_add((pay_within_secs + WEEK_SECS) * 1000)
}

impl Reservation {
    /// The order as it stands until it is committed, less what only the catalog knows.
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
