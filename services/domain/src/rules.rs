//! Who may take part in a sale, in what order, and for what.

use crate::{
    beacon::Beacon, checkout::CheckoutTerms, ids::VariantId, names::named_enum, order::OrderStatus,
};

/// A plain sale has the default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    pub kind: SaleKind,
    /// Of a red packet: the sum that is split into as many shares as there is stock.
    pub packet_total: i64,
    pub codes: Option<CodeSource>,
    /// How many keys a browser derives, on average, before it gets a pass. 0 is no challenge.
    pub challenge_work: i64,
    /// The challenge is a picture. The work is then for those who cannot see it.
    pub has_captcha: bool,
    /// A raffle's draw also depends on a round of drand.
    pub draws_from_beacon: bool,
    pub waiting_room: Option<WaitingRoom>,
    pub waiting_list: bool,
    pub eligibility: Option<Eligibility>,
    pub checkout: Option<CheckoutTerms>,
    pub presale: Option<Presale>,
    pub event: Option<EventDetails>,
    /// The variants that are no longer offered. Their orders stay.
    pub off_sale: Vec<VariantId>,
    pub call_off: Option<CallOff>,
    /// Whether its page reads the descriptions as Markdown.
    pub has_markdown: bool,
    /// The seller's word for its variants, such as "Size". Empty for the usual one.
    pub variant_label: String,
}

impl Rules {
    pub fn own_variant_label(&self) -> Option<&str> {
        Some(&*self.variant_label).filter(|label| !label.is_empty())
    }

    pub fn is_one_per_mailbox(&self) -> bool {
        self.eligibility.as_ref().is_some_and(|rules| rules.one_per_mailbox)
    }

    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    pub fn is_raffle(&self) -> bool {
        self.kind == SaleKind::Raffle
    }

    pub fn is_red_packet(&self) -> bool {
        self.kind == SaleKind::RedPacket
    }

    pub fn has_codes(&self) -> bool {
        self.codes.is_some()
    }

    pub fn has_uploaded_codes(&self) -> bool {
        self.codes == Some(CodeSource::Uploaded)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SaleKind {
    /// Whoever buys first gets it.
    #[default]
    Sale,
    Raffle,
    RedPacket,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeSource {
    Generated,
    Uploaded,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WaitingRoom {
    pub passes_per_sec: i64,
    /// The purchase window: how long a unit is kept for a buyer who has had a pass, before the next
    /// is called.
    pub turn_secs: i64,
}

/// From its start until the sale's, only the invitation list and those with an access code get a pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Presale {
    pub starts_at_ms: i64,
}

/// What a sale's tickets admit to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EventDetails {
    pub starts_at_ms: i64,
    pub ends_at_ms: Option<i64>,
    pub venue: String,
}

/// The sale makes no more orders, and a job ends those that it has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CallOff {
    pub at_ms: i64,
    pub message: String,
    /// Otherwise orders that have been shipped or handed over stay as they are.
    pub refunds_fulfilled: bool,
}

impl CallOff {
    pub fn ends(&self, status: OrderStatus) -> bool {
        status.is_live() && (self.refunds_fulfilled || status != OrderStatus::Fulfilled)
    }
}

/// All that is set must hold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Eligibility {
    pub verified_email: bool,
    pub account_before_ms: Option<i64>,
    pub invited: bool,
    pub claim: Option<RequiredClaim>,
    /// A buyer with this many expired orders in the sale gets no other.
    pub max_lapses: Option<i64>,
    pub one_per_mailbox: bool,
}

/// In the shop's JWT.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RequiredClaim {
    pub name: String,
    pub value: String,
}

/// How far a raffle has come.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Raffle {
    pub seed_hash: String,
    /// It leaves the order service only after the draw.
    pub seed: String,
    /// From then on the entries and the prizes are fixed.
    pub closed_at_ms: Option<i64>,
    pub prizes: Vec<Prize>,
    /// How many entries have been given their result, in drawn order.
    pub placed: i64,
    pub entries_hash: String,
    pub drawn_at_ms: Option<i64>,
    pub beacon: Option<Beacon>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prize {
    pub variant_id: VariantId,
    pub units: i64,
}

named_enum!(
    /// What operators upload to a sale.
    ListKind {
        Invited => "invited",
        Blocked => "blocked",
        /// The codes that no order has yet.
        Codes => "codes",
        /// The codes that open a presale.
        Access => "access",
    }
);
