//! The domain's rules, for code that has a message in hand.

use seckill_domain as domain;

use crate::{generated::*, names::Named};

impl Buyer {
    /// The buyer's key.
    pub fn holder_of(kind: BuyerKind, id: &str) -> domain::BuyerKey {
        domain::Buyer::key_of(kind.name(), id)
    }
}

impl OrderStatus {
    /// Whether an order with this status keeps its units and its buyer's one place in the sale.
    pub fn is_live(self) -> bool {
        self.try_into().is_ok_and(domain::OrderStatus::is_live)
    }
}

impl EntryState {
    /// Whether an order may yet come of it.
    pub fn is_open(self) -> bool {
        self.try_into().is_ok_and(domain::EntryState::is_open)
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
    let raffle = raffle.cloned().map(domain::Raffle::from);
    domain::waiting_list_end_ms(ends_at_ms, pay_within_secs, raffle.as_ref())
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
