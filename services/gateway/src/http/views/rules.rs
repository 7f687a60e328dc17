//! A sale's optional rules, as operators write them and everybody reads them.

use std::num::NonZeroI64;

use seckill_proto::{
    CodeSource, Eligibility, Prize, Raffle, RequiredClaim, Rules, SaleKind, WaitingRoom,
};
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use super::{Id, Time};

const DEFAULT_WORK: i64 = 2_000;
const DEFAULT_PASSES_PER_SEC: i64 = 200;
const DEFAULT_TURN_SECS: i64 = 30;

/// In a `sale`, whoever buys first gets it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = SaleKind)]
pub enum KindView {
    #[default]
    Sale,
    Raffle,
    RedPacket,
}

impl From<KindView> for SaleKind {
    fn from(view: KindView) -> Self {
        match view {
            KindView::Sale => Self::Unspecified,
            KindView::Raffle => Self::Raffle,
            KindView::RedPacket => Self::RedPacket,
        }
    }
}

/// Where each paid unit's code comes from.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = CodeSource)]
pub enum CodesView {
    Generated,
    Uploaded,
}

impl From<CodesView> for CodeSource {
    fn from(view: CodesView) -> Self {
        match view {
            CodesView::Generated => Self::Generated,
            CodesView::Uploaded => Self::Uploaded,
        }
    }
}

/// A proof of work before the pass.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ChallengeRule {
    /// How many keys a browser derives, on average. 0 is no challenge.
    pub work: i64,
}

impl Default for ChallengeRule {
    fn default() -> Self {
        Self { work: DEFAULT_WORK }
    }
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = WaitingRoom)]
pub struct RoomView {
    #[serde(deserialize_with = "not_zero")]
    passes_per_sec: i64,
    /// How long a unit is kept for a buyer who has had a pass, before the next is called.
    turn_secs: i64,
}

/// The order service takes a room of zeros for none.
fn not_zero<'de, D: Deserializer<'de>>(field: D) -> Result<i64, D::Error> {
    NonZeroI64::deserialize(field).map(NonZeroI64::get)
}

impl Default for RoomView {
    fn default() -> Self {
        Self { passes_per_sec: DEFAULT_PASSES_PER_SEC, turn_secs: DEFAULT_TURN_SECS }
    }
}

impl From<RoomView> for WaitingRoom {
    fn from(RoomView { passes_per_sec, turn_secs }: RoomView) -> Self {
        Self { passes_per_sec, turn_secs }
    }
}

/// All that is set must hold.
#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = Eligibility)]
pub struct EligibilityView {
    /// A local account that is verified, or a JWT with `email_verified`.
    verified_email: bool,
    /// A local account that was made before this, or a JWT whose `account_created_at` was.
    account_before: Option<Time>,
    /// On the sale's invitation list.
    invited: bool,
    /// In the shop's JWT.
    claim: Option<ClaimView>,
    /// A buyer with this many expired orders in the sale gets no other.
    max_lapses: Option<i64>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = RequiredClaim)]
pub struct ClaimView {
    name: String,
    /// Also matches a number or `true` that is written so, and one element of a list.
    value: String,
}

impl From<EligibilityView> for Eligibility {
    fn from(view: EligibilityView) -> Self {
        Self {
            verified_email: view.verified_email,
            account_before_ms: view.account_before.map(|time| time.0),
            invited: view.invited,
            claim: view.claim.map(|ClaimView { name, value }| RequiredClaim { name, value }),
            max_lapses: view.max_lapses,
        }
    }
}

impl From<Eligibility> for EligibilityView {
    fn from(rules: Eligibility) -> Self {
        Self {
            verified_email: rules.verified_email,
            account_before: rules.account_before_ms.map(Time),
            invited: rules.invited,
            claim: rules.claim.map(|RequiredClaim { name, value }| ClaimView { name, value }),
            max_lapses: rules.max_lapses,
        }
    }
}

#[derive(Serialize, ToSchema)]
#[schema(as = SaleRules)]
pub struct RulesView {
    kind: KindView,
    /// The sum in a red packet.
    packet_total: Option<i64>,
    codes: Option<CodesView>,
    challenge: Option<ChallengeRule>,
    waiting_room: Option<RoomView>,
    waiting_list: bool,
    eligibility: Option<EligibilityView>,
}

impl From<&Rules> for RulesView {
    fn from(rules: &Rules) -> Self {
        Self {
            kind: match rules.kind() {
                SaleKind::Unspecified => KindView::Sale,
                SaleKind::Raffle => KindView::Raffle,
                SaleKind::RedPacket => KindView::RedPacket,
            },
            packet_total: rules.is_red_packet().then_some(rules.packet_total),
            codes: match rules.codes() {
                CodeSource::Unspecified => None,
                CodeSource::Generated => Some(CodesView::Generated),
                CodeSource::Uploaded => Some(CodesView::Uploaded),
            },
            challenge: (rules.challenge_work > 0)
                .then_some(ChallengeRule { work: rules.challenge_work }),
            waiting_room: rules.waiting_room.map(|WaitingRoom { passes_per_sec, turn_secs }| {
                RoomView { passes_per_sec, turn_secs }
            }),
            waiting_list: rules.waiting_list,
            eligibility: rules.eligibility.clone().map(Into::into),
        }
    }
}

/// All but `seed_hash` come with the draw.
#[derive(Serialize, ToSchema)]
#[schema(as = Raffle)]
pub struct RaffleView {
    /// SHA-256 of the seed, fixed when the sale was made.
    seed_hash: String,
    drawn_at: Option<Time>,
    seed: Option<String>,
    /// SHA-256 of the list of tickets.
    entries_hash: Option<String>,
    /// How many tickets took part.
    tickets: Option<i64>,
    /// The units that were drawn for.
    prizes: Option<Vec<PrizeView>>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Prize)]
pub struct PrizeView {
    variant_id: Id,
    units: i64,
}

impl From<&Raffle> for RaffleView {
    fn from(raffle: &Raffle) -> Self {
        let drawn = raffle.drawn_at_ms.map(|_| raffle);
        let prize =
            |prize: &Prize| PrizeView { variant_id: Id(prize.variant_id), units: prize.units };
        Self {
            seed_hash: raffle.seed_hash.clone(),
            drawn_at: raffle.drawn_at_ms.map(Time),
            seed: drawn.map(|raffle| raffle.seed.clone()),
            entries_hash: drawn.map(|raffle| raffle.entries_hash.clone()),
            tickets: drawn.map(|raffle| raffle.placed),
            prizes: drawn.map(|raffle| raffle.prizes.iter().map(prize).collect()),
        }
    }
}
