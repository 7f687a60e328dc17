//! What a sale is, and its rules as pure functions. No I/O, no clock and no protobuf: whoever calls
//! a rule brings the time and the facts.
//!
//! Times are milliseconds since 1970 in UTC. Amounts are in a currency's minor unit.

pub mod admission;
mod buyer;
mod change;
pub mod codes;
pub mod eligibility;
pub mod entering;
mod entry;
pub mod entry_changes;
pub mod grants;
mod ids;
pub mod limits;
pub mod money;
mod names;
mod order;
pub mod pass;
pub mod purchase;
mod red_packet;
mod refusal;
pub mod require;
mod rules;
mod sale;
mod sale_edit;
#[cfg(test)]
mod samples;
mod snapshot;
pub mod state_machine;
pub mod stocks;
pub mod uptime;
pub mod validation;

pub use buyer::{Buyer, BuyerKey, BuyerKind};
pub use change::{Actor, Change, ChangeOutcome, GateAnswer, OrderChange, PaymentReport};
pub use eligibility::EligibilityFacts;
pub use entry::{Entry, EntryChange, EntryState};
pub use ids::{ItemId, OrderId, SaleId, TicketId, VariantId};
pub use money::Money;
pub use order::{
    Code, Event, HistoryEntry, Order, OrderSource, OrderStatus, Payment, PaymentState, Reservation,
};
pub use refusal::Refusal;
pub use rules::{
    CodeSource, Eligibility, ListKind, Prize, Raffle, RequiredClaim, Rules, SaleKind, WaitingRoom,
};
pub use sale::{Item, Rehearsal, Sale, Terms, Variant, Visibility, waiting_list_end_ms};
pub use sale_edit::{ItemEdit, NewSale, RulesEdit, SaleChange, SaleEdit, SaleItem, VariantEdit};
pub use snapshot::{SaleSnapshot, SaleState};
