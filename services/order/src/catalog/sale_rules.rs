//! Which of a sale's optional rules go together, and with what terms.

use seckill_proto::{CodeSource, Eligibility, Rules, RulesEdit, Terms, Variant};

use super::rules::{LAST_TIME_MS, MAX_PRICE};
use crate::{
    error::Result,
    require::{require, require_filled_line, require_in},
};

const MAX_CHALLENGE_WORK: i64 = 200_000;
const MAX_PASSES_PER_SEC: i64 = 100_000;
/// As long as a pass is good.
const MAX_TURN_SECS: i64 = 600;
const MAX_LAPSES: i64 = 1_000;
const MAX_CLAIM_CHARS: usize = 200;
/// All of an order's codes are shown at once.
const MAX_CODES_PER_ORDER: i64 = 100;

/// One form for "off", so that terms can be compared and a plain sale stores nothing.
pub fn tidy(mut rules: Rules) -> Option<Rules> {
    rules.waiting_room.take_if(|room| *room == Default::default());
    rules.eligibility.take_if(|eligibility| *eligibility == Eligibility::default());
    Some(rules).filter(|rules| *rules != Rules::default())
}

pub fn edited(rules: Option<Rules>, edit: RulesEdit) -> Option<Rules> {
    let rules = rules.unwrap_or_default();
    tidy(Rules {
        challenge_work: edit.challenge_work.unwrap_or(rules.challenge_work),
        waiting_room: edit.waiting_room.or(rules.waiting_room),
        waiting_list: edit.waiting_list.unwrap_or(rules.waiting_list),
        eligibility: edit.eligibility.or(rules.eligibility),
        ..rules
    })
}

pub fn check(terms: &Terms, variants: &[Variant]) -> Result<()> {
    let Some(rules) = &terms.rules else { return Ok(()) };
    require_in("challenge.work", rules.challenge_work, 0..=MAX_CHALLENGE_WORK)?;
    if let Some(room) = &rules.waiting_room {
        require(!rules.is_raffle(), || "waiting_room: a raffle has no rush to order".into())?;
        require_in("waiting_room.passes_per_sec", room.passes_per_sec, 1..=MAX_PASSES_PER_SEC)?;
        require_in("waiting_room.turn_secs", room.turn_secs, 1..=MAX_TURN_SECS)?;
    }
    rules.eligibility.as_ref().map_or(Ok(()), check_eligibility)?;
    require(!rules.has_codes() || terms.max_quantity <= MAX_CODES_PER_ORDER, || {
        format!("max_quantity: must be at most {MAX_CODES_PER_ORDER} in a sale with codes")
    })?;
    if rules.is_red_packet() {
        require(matches!(variants, [only] if only.price == 0) && terms.max_quantity == 1, || {
            "kind: a red packet has one variant, a price of 0 and a max_quantity of 1".into()
        })?;
    }
    Ok(())
}

/// For what cannot be edited.
pub fn check_new(terms: &Terms, variants: &[Variant]) -> Result<()> {
    check(terms, variants)?;
    let Some(rules) = &terms.rules else { return Ok(()) };
    let stock: i64 = variants.iter().map(|variant| variant.stock).sum();
    require(rules.codes() != CodeSource::Uploaded || stock == 0, || {
        "stock: must be 0 with uploaded codes, since each code that is uploaded adds a unit".into()
    })?;
    if rules.is_red_packet() {
        require(rules.codes() != CodeSource::Uploaded, || {
            "codes: a red packet cannot have uploaded codes".into()
        })?;
        require((stock.max(1)..=MAX_PRICE).contains(&rules.packet_total), || {
            format!(
                "packet_total: must be from one minor unit for each of the {stock} shares to {MAX_PRICE}"
            )
        })
    } else {
        require(rules.packet_total == 0, || "packet_total: only a red packet has one".into())
    }
}

fn check_eligibility(eligibility: &Eligibility) -> Result<()> {
    require((0..=LAST_TIME_MS).contains(&eligibility.account_before_ms()), || {
        "eligibility.account_before: must be in the years 1970 to 9999".into()
    })?;
    require_in("eligibility.max_lapses", eligibility.max_lapses.unwrap_or(1), 1..=MAX_LAPSES)?;
    let Some(claim) = &eligibility.claim else { return Ok(()) };
    require_filled_line("eligibility.claim.name", &claim.name, MAX_CLAIM_CHARS)?;
    require_filled_line("eligibility.claim.value", &claim.value, MAX_CLAIM_CHARS)
}
