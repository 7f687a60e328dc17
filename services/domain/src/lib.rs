//! What a sale is, and its rules as pure functions. No I/O, no clock and no protobuf: whoever calls
//! a rule brings the time and the facts.
//!
//! Times are milliseconds since 1970 in UTC. Amounts are in a currency's minor unit.

pub mod admission;
pub mod announcement;
pub mod beacon;
mod bill;
pub mod billing;
mod buyer;
pub mod campaign;
mod change;
pub mod checkout;
#[cfg(test)]
mod checkout_tests;
pub mod claims;
pub mod codes;
mod details;
pub mod door;
pub mod eligibility;
pub mod entering;
mod entry;
pub mod entry_changes;
pub mod exchange;
pub mod fulfilment;
pub mod grants;
mod ids;
pub mod limits;
pub mod look_alikes;
pub mod mailbox;
pub mod money;
mod names;
pub mod naming;
mod order;
pub mod pass;
mod profile;
pub mod purchase;
mod red_packet;
pub mod refunds;
mod refusal;
pub mod require;
mod rules;
mod sale;
mod sale_edit;
#[cfg(test)]
mod samples;
pub mod search;
pub mod sessions;
mod snapshot;
pub mod state_machine;
pub mod stocks;
pub mod tax;
mod transfers;
mod understood;
pub mod uptime;
pub mod validation;

pub use announcement::{Announcement, AnnouncementKind, Audience};
pub use beacon::Beacon;
pub use bill::{
    Bill, Dispute, DisputeState, PaymentSession, ProviderKind, Refund, SessionState, Shipment,
    Transfer, TransferState,
};
pub use buyer::{Buyer, BuyerKey, BuyerKind};
pub use campaign::Campaign;
pub use change::{
    Actor, Change, ChangeOutcome, Effect, Exchange, GateAnswer, NewSession, OrderChange,
    PaymentReport, ProviderPayment, RefundRequest, SessionUpdate, TransferUpdate,
};
pub use checkout::{CheckoutTerms, Question, QuestionKind, ShippingRate};
pub use details::{CheckedDetails, Details, PostalAddress};
pub use eligibility::EligibilityFacts;
pub use entry::{Entry, EntryChange, EntryState};
pub use ids::{CampaignId, ItemId, OrderId, SaleId, TicketId, VariantId};
pub use money::Money;
pub use naming::FormerName;
pub use order::{
    Code, Event, HistoryEntry, Order, OrderSource, OrderStatus, Payment, PaymentState, Reservation,
};
pub use profile::{ProfileField, ShopProfile};
pub use refusal::Refusal;
pub use rules::{
    CallOff, CodeSource, Eligibility, EventDetails, ListKind, Presale, Prize, Raffle,
    RequiredClaim, Rules, SaleKind, WaitingRoom,
};
pub use sale::{Item, Rehearsal, Sale, Terms, Variant, Visibility, waiting_list_end_ms};
pub use sale_edit::{ItemEdit, NewSale, RulesEdit, SaleChange, SaleEdit, SaleItem, VariantEdit};
pub use snapshot::{SaleSnapshot, SaleState};
pub use tax::Tax;
pub use understood::Understood;
