//! A sale's optional rules, as operators write them and everybody reads them.

use std::num::NonZeroI64;

use seckill_domain::{CodeSource, Eligibility, RequiredClaim, Rules, SaleKind, WaitingRoom};
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use crate::{
    checkout::CheckoutView, event::CalledOff, event::EventView, event::PresaleView, scalars::Time,
    tolerant::known_fields,
};

const DEFAULT_WORK: i64 = 2_000;
/// Or a program would always take this way round the picture.
const DEFAULT_WORK_FOR_PICTURE: i64 = 20_000;
const DEFAULT_PASSES_PER_SEC: i64 = 200;
const DEFAULT_PURCHASE_WINDOW_SECS: i64 = 30;

/// In a `sale`, whoever buys first gets it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = SaleKind)]
pub enum KindView {
    #[default]
    Sale,
    Raffle,
    RedPacket,
}

impl From<KindView> for SaleKind {
    fn from(value: KindView) -> Self {
        match value {
            KindView::Sale => Self::Sale,
            KindView::Raffle => Self::Raffle,
            KindView::RedPacket => Self::RedPacket,
        }
    }
}

impl From<SaleKind> for KindView {
    fn from(value: SaleKind) -> Self {
        match value {
            SaleKind::Sale => Self::Sale,
            SaleKind::Raffle => Self::Raffle,
            SaleKind::RedPacket => Self::RedPacket,
        }
    }
}

/// How a sale's page reads the descriptions of its items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DescriptionFormat {
    #[default]
    Plain,
    Markdown,
}

/// Where each paid unit's code comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = CodeSource)]
pub enum CodesView {
    Generated,
    Uploaded,
}

impl From<CodesView> for CodeSource {
    fn from(value: CodesView) -> Self {
        match value {
            CodesView::Generated => Self::Generated,
            CodesView::Uploaded => Self::Uploaded,
        }
    }
}

impl From<CodeSource> for CodesView {
    fn from(value: CodeSource) -> Self {
        match value {
            CodeSource::Generated => Self::Generated,
            CodeSource::Uploaded => Self::Uploaded,
        }
    }
}

/// A proof of work, or a picture with letters to type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ChallengeKind {
    Work,
    Image,
}

/// What a buyer solves before the pass.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ChallengeRule {
    /// Absent for a proof of work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<ChallengeKind>,
    /// How many keys a browser derives, on average: by default 2,000, or 20,000 for a buyer who
    /// cannot see the picture. 0 is no challenge.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false, default = 2000)]
    pub work: Option<i64>,
}

impl ChallengeRule {
    pub fn is_image(self) -> bool {
        self.kind == Some(ChallengeKind::Image)
    }

    pub fn work(self) -> i64 {
        self.work.unwrap_or(if self.is_image() { DEFAULT_WORK_FOR_PICTURE } else { DEFAULT_WORK })
    }
}

/// What a raffle is drawn from: its own seed, or also a round of drand after its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Randomness {
    Seed,
    Drand,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = WaitingRoom)]
pub struct RoomView {
    #[serde(deserialize_with = "not_zero")]
    pub passes_per_sec: i64,
    /// How long a unit is kept for a buyer who has had a pass, before the next is called.
    pub turn_secs: i64,
}

/// The order service takes a room of zeros for none.
fn not_zero<'de, D: Deserializer<'de>>(field: D) -> Result<i64, D::Error> {
    NonZeroI64::deserialize(field).map(NonZeroI64::get)
}

impl Default for RoomView {
    fn default() -> Self {
        Self { passes_per_sec: DEFAULT_PASSES_PER_SEC, turn_secs: DEFAULT_PURCHASE_WINDOW_SECS }
    }
}

impl From<RoomView> for WaitingRoom {
    fn from(RoomView { passes_per_sec, turn_secs }: RoomView) -> Self {
        Self { passes_per_sec, turn_secs }
    }
}

impl From<WaitingRoom> for RoomView {
    fn from(WaitingRoom { passes_per_sec, turn_secs }: WaitingRoom) -> Self {
        Self { passes_per_sec, turn_secs }
    }
}

/// All that is set must hold.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = Eligibility)]
pub struct EligibilityView {
    /// A local account that is verified, or a JWT with `email_verified`.
    pub verified_email: bool,
    /// A local account that was made before this, or a JWT whose `account_created_at` was.
    pub account_before: Option<Time>,
    /// On the sale's invitation list.
    pub invited: bool,
    /// In the shop's JWT.
    pub claim: Option<ClaimView>,
    /// A buyer with this many expired orders in the sale gets no other.
    pub max_lapses: Option<i64>,
    /// Plus-tags, and Gmail's dots and second domain, do not make another buyer.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub one_per_mailbox: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = RequiredClaim)]
pub struct ClaimView {
    /// Dots lead into a nested claim, as in `realm_access.roles`.
    pub name: String,
    /// Also matches a number or `true` that is written so, and one element of a list.
    pub value: String,
}

impl From<EligibilityView> for Eligibility {
    fn from(view: EligibilityView) -> Self {
        Self {
            verified_email: view.verified_email,
            account_before_ms: view.account_before.map(|time| time.0),
            invited: view.invited,
            claim: view.claim.map(|ClaimView { name, value }| RequiredClaim { name, value }),
            max_lapses: view.max_lapses,
            one_per_mailbox: view.one_per_mailbox,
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
            one_per_mailbox: rules.one_per_mailbox,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = SaleRules)]
pub struct RulesView {
    pub kind: KindView,
    /// The sum in a red packet.
    pub packet_total: Option<i64>,
    pub codes: Option<CodesView>,
    #[serde(default, deserialize_with = "known_fields")]
    pub challenge: Option<ChallengeRule>,
    #[serde(default, deserialize_with = "known_fields")]
    pub waiting_room: Option<RoomView>,
    pub waiting_list: bool,
    #[serde(default, deserialize_with = "known_fields")]
    pub eligibility: Option<EligibilityView>,
    #[serde(default, deserialize_with = "known_fields")]
    pub checkout: Option<CheckoutView>,
    #[serde(default, deserialize_with = "known_fields", skip_serializing_if = "Option::is_none")]
    pub presale: Option<PresaleView>,
    #[serde(default, deserialize_with = "known_fields", skip_serializing_if = "Option::is_none")]
    pub event: Option<EventView>,
    /// Present once the sale is called off. Its state is then `ended`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub called_off: Option<CalledOff>,
    /// Absent for plain text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description_format: Option<DescriptionFormat>,
    /// The seller's word for the variants, such as "Size".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant_label: Option<String>,
}

impl From<&Rules> for RulesView {
    fn from(rules: &Rules) -> Self {
        Self {
            kind: rules.kind.into(),
            packet_total: rules.is_red_packet().then_some(rules.packet_total),
            codes: rules.codes.map(Into::into),
            challenge: (rules.challenge_work > 0).then_some(ChallengeRule {
                kind: rules.has_captcha.then_some(ChallengeKind::Image),
                work: Some(rules.challenge_work),
            }),
            waiting_room: rules.waiting_room.map(Into::into),
            waiting_list: rules.waiting_list,
            eligibility: rules.eligibility.clone().map(Into::into),
            checkout: rules.checkout.clone().map(Into::into),
            presale: rules.presale.map(Into::into),
            event: rules.event.clone().map(Into::into),
            description_format: rules.has_markdown.then_some(DescriptionFormat::Markdown),
            variant_label: rules.own_variant_label().map(Into::into),
            called_off: rules
                .call_off
                .clone()
                .map(|it| CalledOff { at: Time(it.at_ms), message: it.message }),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn an_unknown_field_of_a_rule_is_refused_in_a_request_and_ignored_in_an_answer() {
        let room = json!({ "passes_per_sec": 7, "lanes": 2 });
        assert!(from_value::<RoomView>(room.clone()).is_err());

        let answer = json!({ "kind": "sale", "waiting_list": false, "waiting_room": room });
        let rules: RulesView = from_value(answer).unwrap();
        assert_eq!(rules.waiting_room.unwrap().passes_per_sec, 7);
    }
}
