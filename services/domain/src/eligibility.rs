//! Whether a sale's rules let a buyer take part.

use serde_json::Value;

use crate::{
    buyer::{Buyer, BuyerKind},
    ids::OrderId,
    refusal::Refusal,
    rules::{Eligibility, RequiredClaim},
};

/// What the database knows of a buyer in a sale, at one instant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EligibilityFacts {
    pub blocked: bool,
    pub invited_by_id: bool,
    pub invited_by_email: bool,
    /// Expired orders.
    pub lapses: i64,
    pub live_order_id: Option<OrderId>,
    /// On the waiting list.
    pub waiting: bool,
    /// Of a local account, like the next.
    pub verified: bool,
    pub account_created_at_ms: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ineligible {
    Blocked,
    TooManyLapses,
    Unverified,
    AccountTooNew,
    NotInvited,
    MissingClaim,
}

impl From<Ineligible> for Refusal {
    fn from(reason: Ineligible) -> Self {
        let (code, detail) = match reason {
            Ineligible::Blocked => ("blocked", "this buyer may not take part in this sale"),
            Ineligible::TooManyLapses => {
                ("too_many_lapses", "this buyer has left too many orders unpaid in this sale")
            }
            Ineligible::Unverified => {
                ("unverified_email", "this sale needs a verified mail address")
            }
            Ineligible::AccountTooNew => ("account_too_new", "this sale is for older accounts"),
            Ineligible::NotInvited => ("not_invited", "this sale is by invitation"),
            Ineligible::MissingClaim => {
                ("missing_claim", "this sale needs a claim that the buyer's token does not have")
            }
        };
        Self::forbidden(code, detail)
    }
}

/// What can change while a pass is good, and so is checked again at each purchase.
pub fn check_conduct(rules: &Eligibility, facts: &EligibilityFacts) -> Result<(), Ineligible> {
    if facts.blocked {
        Err(Ineligible::Blocked)
    } else if rules.max_lapses.is_some_and(|most| facts.lapses >= most) {
        Err(Ineligible::TooManyLapses)
    } else {
        Ok(())
    }
}

/// Whether [`check`] needs the database's facts about this buyer, the block list apart.
pub fn needs_facts(rules: &Eligibility, buyer: &Buyer) -> bool {
    let asks_account = rules.verified_email || rules.account_before_ms.is_some();
    rules.invited
        || rules.max_lapses.is_some()
        || (asks_account && buyer.kind == BuyerKind::Account)
}

/// `claims` are those of the shop's JWT; null for a local account.
pub fn check(
    rules: &Eligibility,
    buyer: &Buyer,
    claims: &Value,
    facts: &EligibilityFacts,
) -> Result<(), Ineligible> {
    check_conduct(rules, facts)?;
    let (is_verified, created_at_ms) = match buyer.kind {
        BuyerKind::Account => (Some(facts.verified), facts.account_created_at_ms),
        _ => (
            claims.get("email_verified").map(|claim| is_value(claim, "true")),
            claims["account_created_at"].as_f64().map(|secs| (secs * 1000.0) as i64),
        ),
    };
    // Anybody can register an invited address. A shop that does not say otherwise vouches for its own.
    let is_invited = facts.invited_by_id || (facts.invited_by_email && is_verified != Some(false));
    let is_too_new = |before_ms| created_at_ms.is_none_or(|at_ms| at_ms >= before_ms);

    if rules.invited && !is_invited {
        Err(if facts.invited_by_email { Ineligible::Unverified } else { Ineligible::NotInvited })
    } else if rules.claim.as_ref().is_some_and(|required| !has_claim(claims, required)) {
        Err(Ineligible::MissingClaim)
    } else if rules.account_before_ms.is_some_and(is_too_new) {
        Err(Ineligible::AccountTooNew)
    } else if rules.verified_email && (is_verified != Some(true) || buyer.email.is_none()) {
        Err(Ineligible::Unverified)
    } else {
        Ok(())
    }
}

/// A list, such as of groups, has the claim if one of its elements is the value.
fn has_claim(claims: &Value, RequiredClaim { name, value }: &RequiredClaim) -> bool {
    match &claims[name] {
        Value::Array(elements) => elements.iter().any(|each| is_value(each, value)),
        one => is_value(one, value),
    }
}

fn is_value(claim: &Value, value: &str) -> bool {
    match claim {
        Value::String(text) => text == value,
        Value::Bool(flag) => flag.to_string() == value,
        Value::Number(number) => number.to_string() == value,
        _ => false,
    }
}
