//! Which of a sale's optional rules go together, and with what terms.

use super::checkout::{check_checkout, tidy_checkout};
use crate::{
    limits::{LAST_TIME_MS, MAX_PRICE},
    refusal::Refusal,
    require::{require, require_filled_line, require_in, require_line},
    rules::{Eligibility, Rules},
    sale::{Terms, Variant},
    sale_edit::RulesEdit,
};

const MAX_CHALLENGE_WORK: i64 = 200_000;
const MAX_PASSES_PER_SEC: i64 = 100_000;
/// As long as a pass is good.
const MAX_PURCHASE_WINDOW_SECS: i64 = 600;
const MAX_LAPSES: i64 = 1_000;
const MAX_VENUE_CHARS: usize = 300;
const MAX_LABEL_CHARS: usize = 60;
const MAX_CLAIM_CHARS: usize = 200;
/// All of an order's codes are shown at once.
const MAX_CODES_PER_ORDER: i64 = 100;

/// One form for "off", so that terms can be compared and a plain sale stores nothing.
pub fn tidy_rules(mut rules: Rules) -> Rules {
    rules.has_captcha &= rules.challenge_work > 0;
    if let Some(claim) = rules.eligibility.as_mut().and_then(|it| it.claim.as_mut()) {
        (claim.name, claim.value) = (claim.name.trim().into(), claim.value.trim().into());
    }
    rules.waiting_room.take_if(|room| *room == Default::default());
    rules.eligibility.take_if(|eligibility| *eligibility == Eligibility::default());
    rules.presale.take_if(|presale| *presale == Default::default());
    rules.event.take_if(|event| *event == Default::default());
    rules.checkout = rules.checkout.and_then(tidy_checkout);
    rules
}

pub fn edited_rules(rules: Rules, edit: RulesEdit) -> Rules {
    tidy_rules(Rules {
        challenge_work: edit.challenge_work.unwrap_or(rules.challenge_work),
        has_captcha: edit.has_captcha.unwrap_or(rules.has_captcha),
        waiting_room: edit.waiting_room.or(rules.waiting_room),
        waiting_list: edit.waiting_list.unwrap_or(rules.waiting_list),
        eligibility: edit.eligibility.or(rules.eligibility),
        checkout: edit.checkout.or(rules.checkout),
        presale: edit.presale.or(rules.presale),
        event: edit.event.or(rules.event),
        has_markdown: edit.has_markdown.unwrap_or(rules.has_markdown),
        variant_label: edit.variant_label.unwrap_or(rules.variant_label),
        ..rules
    })
}

pub fn check_rules(terms: &Terms, variants: &[Variant]) -> Result<(), Refusal> {
    let rules = &terms.rules;
    require_in("challenge.work", rules.challenge_work, 0..=MAX_CHALLENGE_WORK)?;
    require_line("variant_label", &rules.variant_label, MAX_LABEL_CHARS)?;
    if let Some(room) = &rules.waiting_room {
        require(!rules.is_raffle(), || "waiting_room: a raffle has no rush to order".into())?;
        require_in("waiting_room.passes_per_sec", room.passes_per_sec, 1..=MAX_PASSES_PER_SEC)?;
        require_in("waiting_room.turn_secs", room.turn_secs, 1..=MAX_PURCHASE_WINDOW_SECS)?;
    }
    rules.eligibility.as_ref().map_or(Ok(()), check_eligibility)?;
    require(
        rules.presale.is_none_or(|it| (0..terms.starts_at_ms).contains(&it.starts_at_ms)),
        || "presale.starts_at: must be before the sale's starts_at".into(),
    )?;
    if let Some(event) = &rules.event {
        require_line("event.venue", &event.venue, MAX_VENUE_CHARS)?;
        require((1..=LAST_TIME_MS).contains(&event.starts_at_ms), || {
            "event.starts_at: must be in the years 1970 to 9999".into()
        })?;
        require(
            event.ends_at_ms.unwrap_or(0).max(event.starts_at_ms) >= terms.opens_at_ms(),
            || "event.starts_at: the event would be over before the sale starts".into(),
        )?;
        require(
            event
                .ends_at_ms
                .is_none_or(|at_ms| (event.starts_at_ms..=LAST_TIME_MS).contains(&at_ms)),
            || "event.ends_at: must be after its start".into(),
        )?;
    }
    if let Some(checkout) = &rules.checkout {
        check_checkout(checkout, terms).map_err(|refusal| refusal.within("checkout."))?;
    }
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
pub fn check_new_rules(terms: &Terms, variants: &[Variant]) -> Result<(), Refusal> {
    check_rules(terms, variants)?;
    let rules = &terms.rules;
    require(rules.is_raffle() || !rules.draws_from_beacon, || {
        "randomness: only a raffle is drawn".into()
    })?;
    let stock: i64 = variants.iter().map(|variant| variant.stock).sum();
    require(!rules.has_uploaded_codes() || stock == 0, || {
        "stock: must be 0 with uploaded codes, since each code that is uploaded adds a unit".into()
    })?;
    if rules.is_red_packet() {
        require(!rules.has_uploaded_codes(), || {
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

fn check_eligibility(eligibility: &Eligibility) -> Result<(), Refusal> {
    require((0..=LAST_TIME_MS).contains(&eligibility.account_before_ms.unwrap_or(0)), || {
        "eligibility.account_before: must be in the years 1970 to 9999".into()
    })?;
    require_in("eligibility.max_lapses", eligibility.max_lapses.unwrap_or(1), 1..=MAX_LAPSES)?;
    let Some(claim) = &eligibility.claim else { return Ok(()) };
    require_filled_line("eligibility.claim.name", &claim.name, MAX_CLAIM_CHARS)?;
    require_filled_line("eligibility.claim.value", &claim.value, MAX_CLAIM_CHARS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{CodeSource, RequiredClaim, SaleKind, WaitingRoom};

    const ROOM: WaitingRoom = WaitingRoom { passes_per_sec: 200, turn_secs: 30 };

    /// The field that a new sale of 10 units is refused for.
    fn refused_field(rules: Rules, price: i64, max_quantity: i64) -> Option<String> {
        let terms = Terms { rules, max_quantity, ..Terms::default() };
        match check_new_rules(&terms, &[Variant { price, stock: 10, ..Variant::default() }]) {
            Ok(()) => None,
            Err(Refusal::Invalid(text)) => Some(text.split_once(':').unwrap().0.into()),
            Err(other) => panic!("{other:?}"),
        }
    }

    fn with_room(passes_per_sec: i64, turn_secs: i64) -> Rules {
        Rules { waiting_room: Some(WaitingRoom { passes_per_sec, turn_secs }), ..Rules::default() }
    }

    fn with_eligibility(eligibility: Eligibility) -> Rules {
        Rules { eligibility: Some(eligibility), ..Rules::default() }
    }

    fn with_claim(name: &str, value: &str) -> Rules {
        let claim = Some(RequiredClaim { name: name.into(), value: value.into() });
        with_eligibility(Eligibility { claim, ..Eligibility::default() })
    }

    fn red_packet(packet_total: i64) -> Rules {
        Rules { kind: SaleKind::RedPacket, packet_total, ..Rules::default() }
    }

    #[test]
    fn rules_that_make_no_sense_are_refused_with_their_field() {
        let no_lapse = Eligibility { max_lapses: Some(0), ..Eligibility::default() };
        let too_early = Eligibility { account_before_ms: Some(-1), ..Eligibility::default() };
        for (rules, field) in [
            (Rules { kind: SaleKind::Raffle, ..with_room(200, 30) }, "waiting_room"),
            (with_room(0, 30), "waiting_room.passes_per_sec"),
            (with_room(200, 601), "waiting_room.turn_secs"),
            (Rules { challenge_work: -1, ..Rules::default() }, "challenge.work"),
            (Rules { challenge_work: 200_001, ..Rules::default() }, "challenge.work"),
            (with_eligibility(no_lapse), "eligibility.max_lapses"),
            (with_eligibility(too_early), "eligibility.account_before"),
            (with_claim("", "x"), "eligibility.claim.name"),
            (with_claim("x", ""), "eligibility.claim.value"),
            (Rules { codes: Some(CodeSource::Uploaded), ..Rules::default() }, "stock"),
            (Rules { packet_total: 100, ..Rules::default() }, "packet_total"),
        ] {
            assert_eq!(refused_field(rules, 1_999, 1).as_deref(), Some(field));
        }
        for rules in [Rules::default(), with_room(100_000, 600), with_claim("tier", "gold")] {
            assert_eq!(refused_field(rules, 1_999, 1_000), None);
        }
    }

    #[test]
    fn an_order_has_at_most_100_codes() {
        let rules = Rules { codes: Some(CodeSource::Generated), ..Rules::default() };
        assert_eq!(refused_field(rules.clone(), 1_999, 100), None);
        assert_eq!(refused_field(rules, 1_999, 101).as_deref(), Some("max_quantity"));
    }

    #[test]
    fn a_red_packet_is_free_and_has_a_minor_unit_for_each_share() {
        assert_eq!(refused_field(red_packet(10), 0, 1), None);
        assert_eq!(refused_field(red_packet(9), 0, 1).as_deref(), Some("packet_total"));
        assert_eq!(refused_field(red_packet(100), 1_999, 1).as_deref(), Some("kind"));
        assert_eq!(refused_field(red_packet(100), 0, 2).as_deref(), Some("kind"));

        let rules = Rules { codes: Some(CodeSource::Uploaded), ..red_packet(10) };
        let terms = Terms { rules, max_quantity: 1, ..Terms::default() };
        let refusal = check_new_rules(&terms, &[Variant::default()]).unwrap_err();
        assert!(refusal.to_string().starts_with("codes:"), "{refusal}");
    }

    #[test]
    fn each_rule_is_edited_alone_and_an_empty_value_switches_it_off() {
        let challenge = RulesEdit { challenge_work: Some(2_000), ..RulesEdit::default() };
        let both = edited_rules(with_room(200, 30), challenge);
        assert_eq!((both.challenge_work, both.waiting_room), (2_000, Some(ROOM)));

        let all_off = RulesEdit {
            challenge_work: Some(0),
            waiting_room: Some(WaitingRoom::default()),
            waiting_list: Some(false),
            eligibility: Some(Eligibility::default()),
            ..RulesEdit::default()
        };
        assert!(edited_rules(both, all_off).is_plain());
    }
}
