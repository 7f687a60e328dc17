//! Entries in a raffle or on a waiting list.

use std::borrow::Cow;

use seckill_domain::{Entry, EntryState, SaleSnapshot};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    buyer::id_and_email,
    scalars::{Id, Time},
};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Entry)]
pub struct EntryView {
    /// An order that comes of it has the same id.
    pub id: Id,
    pub sale_id: Id,
    pub variant_id: Id,
    pub quantity: i64,
    /// At the price when it was made.
    pub amount: i64,
    /// `entered` waits for the draw and `waiting` on the list. `closed` was on a list that has ended.
    #[schema(
        pattern = "^(entered|waiting|ordered|withdrawn|passed_over|closed)$",
        example = "waiting"
    )]
    pub status: Cow<'static, str>,
    /// While it is `waiting`: 1 is next for this variant. Past 1,000 it may be too high.
    pub position: Option<i64>,
    /// In a raffle, its number in the public list.
    pub ticket: Option<Id>,
    pub created_at: Time,
}

impl EntryView {
    pub fn new(entry: Entry, snapshot: &SaleSnapshot, now_ms: i64) -> Self {
        let is_closed =
            entry.state == EntryState::Waiting && !snapshot.sale.serves_waiting_list(now_ms);
        let status = if is_closed { "closed" } else { entry.state.name() };
        let reservation = entry.reservation;
        Self {
            id: reservation.order_id.into(),
            sale_id: snapshot.sale.id.into(),
            variant_id: reservation.variant_id.into(),
            quantity: reservation.quantity,
            amount: reservation.amount,
            status: status.into(),
            position: entry.position.filter(|_| !is_closed),
            ticket: snapshot.rules().is_raffle().then_some(entry.ticket.into()),
            created_at: Time(reservation.created_at_ms),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = OperatorEntry)]
pub struct OperatorEntryView {
    #[serde(flatten)]
    pub entry: EntryView,
    /// Rises along its variant's line; 0 before a draw.
    pub place: i64,
    /// Null once erased.
    pub buyer: Option<String>,
    pub email: Option<String>,
}

impl OperatorEntryView {
    pub fn new(mut entry: Entry, snapshot: &SaleSnapshot, now_ms: i64) -> Self {
        let (buyer, email) = id_and_email(entry.reservation.buyer.take());
        Self { place: entry.place, entry: EntryView::new(entry, snapshot, now_ms), buyer, email }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct CurrentEntry {
    #[schema(required)]
    pub entry: Option<EntryView>,
}
