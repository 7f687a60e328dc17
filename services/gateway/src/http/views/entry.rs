use seckill_platform::clock;
use seckill_proto::{Entry, EntryState, Named};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Id, Time};
use crate::desk::Offer;

#[derive(Serialize, ToSchema)]
#[schema(as = Entry)]
pub struct EntryView {
    /// An order that comes of it has the same id.
    id: Id,
    sale_id: Id,
    variant_id: Id,
    quantity: i64,
    /// At the price when it was made.
    amount: i64,
    /// `entered` waits for the draw and `waiting` on the list. `closed` was on a list that has ended.
    #[schema(
        pattern = "^(entered|waiting|ordered|withdrawn|passed_over|closed)$",
        example = "waiting"
    )]
    status: &'static str,
    /// While it is `waiting`: 1 is next for this variant. Past 1,000 it may be too high.
    position: Option<i64>,
    /// In a raffle, its number in the public list.
    ticket: Option<Id>,
    created_at: Time,
}

impl EntryView {
    pub fn new(entry: Entry, offer: &Offer) -> Self {
        let is_closed =
            entry.state() == EntryState::Waiting && !offer.serves_waiting_list(clock::now_ms());
        let status = if is_closed { "closed" } else { entry.state().name() };
        let wish = entry.wish.unwrap_or_default();
        Self {
            id: Id(wish.order_id),
            sale_id: Id(offer.sale.id),
            variant_id: Id(wish.variant_id),
            quantity: wish.quantity,
            amount: wish.amount,
            status,
            position: entry.position.filter(|_| !is_closed),
            ticket: offer.rules.is_raffle().then_some(Id(entry.ticket)),
            created_at: Time(wish.created_at_ms),
        }
    }
}

#[derive(Serialize, ToSchema)]
#[schema(as = OperatorEntry)]
pub struct OperatorEntryView {
    #[serde(flatten)]
    entry: EntryView,
    /// Rises along its variant's line; 0 before a draw.
    place: i64,
    /// Null once erased.
    buyer: Option<String>,
    email: Option<String>,
}

impl OperatorEntryView {
    pub fn new(mut entry: Entry, offer: &Offer) -> Self {
        let buyer = entry.wish.as_mut().and_then(|wish| wish.buyer.take()).unwrap_or_default();
        Self {
            place: entry.place,
            entry: EntryView::new(entry, offer),
            buyer: Some(buyer.id).filter(|id| !id.is_empty()),
            email: buyer.email,
        }
    }
}
