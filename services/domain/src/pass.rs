//! Who gets a pass: whoever asks while the sale is open, unless its rules screen buyers or line them up.

use crate::{
    ids::VariantId,
    refusal::Refusal,
    snapshot::{SaleSnapshot, SaleState},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// Also while the sale is sold out, since units come back.
    AtOnce,
    /// After eligibility and the challenge.
    AfterScreening,
    ThroughRoom(RoomVisit),
    /// After screening, for the invitation list and for an access code. Anybody else may go to the room.
    Presale(Option<RoomVisit>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RoomVisit {
    pub purpose: Purpose,
    pub variant_id: Option<VariantId>,
    pub started: bool,
    pub sold_out: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Be screened, and take a place in line unless the buyer has one.
    Join,
    /// Ask for the buyer's place, so that screening is only done once. Without a place, join.
    Ask,
    /// What the buyer wants is gone, and there is no list to wait on.
    StandAside,
}

fn screens_buyers(snapshot: &SaleSnapshot) -> bool {
    let rules = snapshot.rules();
    rules.challenge_work > 0 || rules.eligibility.is_some() || snapshot.sale.blocked > 0
}

pub fn way(
    snapshot: &SaleSnapshot,
    variant_id: Option<VariantId>,
    has_proof: bool,
    now_ms: i64,
) -> Result<Way, Refusal> {
    let has_room = snapshot.rules().waiting_room.is_some();
    match snapshot.closed(now_ms) {
        None if snapshot.is_in_presale(now_ms) => {
            let visit = has_room.then(|| room_visit(snapshot, variant_id, has_proof, now_ms));
            visit.transpose().map(Way::Presale)
        }
        // A room opens before its sale.
        Some(SaleState::Upcoming) | None if has_room => {
            room_visit(snapshot, variant_id, has_proof, now_ms).map(Way::ThroughRoom)
        }
        Some(state) => Err(state.refusal()),
        None if screens_buyers(snapshot) => Ok(Way::AfterScreening),
        None => Ok(Way::AtOnce),
    }
}

fn room_visit(
    snapshot: &SaleSnapshot,
    variant_id: Option<VariantId>,
    has_proof: bool,
    now_ms: i64,
) -> Result<RoomVisit, Refusal> {
    if variant_id.is_some() {
        snapshot.sale.chosen_variant(variant_id)?;
    }
    let started = now_ms >= snapshot.terms().starts_at_ms;
    let sold_out = started && snapshot.units_left(variant_id) == 0;
    let purpose = if sold_out && !snapshot.rules().waiting_list {
        Purpose::StandAside
    } else if screens_buyers(snapshot) && !has_proof {
        Purpose::Ask
    } else {
        Purpose::Join
    };
    Ok(RoomVisit { purpose, variant_id, started, sold_out })
}

/// For each variant, how many buyers from the waiting room may have a purchase window at once.
pub fn windows_at_once(snapshot: &SaleSnapshot) -> Vec<i64> {
    let most = snapshot.terms().max_quantity;
    let windows = |(_, units)| match units {
        // Only a few may race for the head of the list, and more at once as it grows.
        0 if snapshot.rules().waiting_list => 2 + snapshot.sale.open_entries / 4,
        _ => (units + most - 1) / most.max(1),
    };
    snapshot.remaining().map(windows).collect()
}

/// How hard a challenge to hand out. It can be solved before the start.
pub fn challenge_work(snapshot: &SaleSnapshot, now_ms: i64) -> Result<i64, Refusal> {
    match (snapshot.rules().challenge_work, snapshot.closed(now_ms)) {
        (0, _) => Err(Refusal::conflict("no_challenge", "this sale has no challenge")),
        (_, Some(ended @ SaleState::Ended)) => Err(ended.refusal()),
        (work, _) => Ok(work),
    }
}

/// The proof to check, if the sale asks for one.
pub fn required_proof<'a>(
    snapshot: &SaleSnapshot,
    proof: Option<&'a str>,
) -> Result<Option<&'a str>, Refusal> {
    if snapshot.rules().challenge_work == 0 {
        return Ok(None);
    }
    let detail = "proof: get this sale's challenge, and send its solution";
    proof.map(Some).ok_or(Refusal::forbidden("challenge_required", detail))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Eligibility, Rules, WaitingRoom, samples::*};

    fn room() -> Rules {
        Rules { waiting_room: Some(WaitingRoom::default()), ..Rules::default() }
    }

    fn challenge() -> Rules {
        Rules { challenge_work: 5, ..Rules::default() }
    }

    fn visit(rules: Rules, variant_id: Option<VariantId>, has_proof: bool, now: i64) -> RoomVisit {
        match way(&with_rules(rules), variant_id, has_proof, now) {
            Ok(Way::ThroughRoom(visit)) => visit,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_plain_sale_gives_passes_while_it_is_open_even_if_nothing_is_left() {
        let codes = [BEFORE, DURING, AFTER].map(|now| code(way(&plain(), None, false, now)));
        assert_eq!(codes, ["not_started", "ok", "ended"]);
        let empty = sale(Rules::default(), |sale| sale.variants[0].available = 0);
        assert_eq!(way(&empty, Some(GONE), false, DURING), Ok(Way::AtOnce));
    }

    #[test]
    fn a_challenge_a_rule_of_eligibility_or_a_block_list_each_mean_screening() {
        let eligibility = Some(Eligibility { invited: true, ..Eligibility::default() });
        for snapshot in [
            with_rules(challenge()),
            with_rules(Rules { eligibility, ..Rules::default() }),
            sale(Rules::default(), |sale| sale.blocked = 1),
        ] {
            assert_eq!(way(&snapshot, None, true, DURING), Ok(Way::AfterScreening));
            assert_eq!(code(way(&snapshot, None, true, BEFORE)), "not_started");
        }
    }

    #[test]
    fn a_room_opens_early_but_not_during_a_pause_or_after_the_end() {
        let early = RoomVisit {
            purpose: Purpose::Join,
            variant_id: Some(GONE),
            started: false,
            sold_out: false,
        };
        assert_eq!(visit(room(), Some(GONE), false, BEFORE), early);
        assert_eq!(code(way(&with_rules(room()), None, false, AFTER)), "ended");
        let paused = sale(room(), |sale| sale.paused = true);
        assert_eq!(code(way(&paused, None, false, BEFORE)), "paused");
        let unknown = way(&with_rules(room()), Some(VariantId(9)), false, DURING);
        assert_eq!(code(unknown), "invalid_request");
    }

    #[test]
    fn a_guest_whose_variant_is_gone_stands_aside_unless_the_line_leads_to_a_list() {
        let outcome = |rules, variant_id| {
            let RoomVisit { purpose, sold_out, .. } = visit(rules, variant_id, false, DURING);
            (purpose, sold_out)
        };
        assert_eq!(outcome(room(), None), (Purpose::Join, false));
        assert_eq!(outcome(room(), Some(PLENTY)), (Purpose::Join, false));
        assert_eq!(outcome(room(), Some(GONE)), (Purpose::StandAside, true));
        assert_eq!(
            outcome(Rules { waiting_list: true, ..room() }, Some(GONE)),
            (Purpose::Join, true)
        );
    }

    #[test]
    fn a_guest_who_asks_again_without_a_proof_is_not_screened_again() {
        let rules = || Rules { challenge_work: 5, ..room() };
        let purposes =
            [true, false].map(|has_proof| visit(rules(), None, has_proof, DURING).purpose);
        assert_eq!(purposes, [Purpose::Join, Purpose::Ask]);
    }

    #[test]
    fn as_many_are_called_as_could_each_buy_the_most() {
        assert_eq!(windows_at_once(&with_rules(room())), [3, 0]);
        let with_list = sale(Rules { waiting_list: true, ..room() }, |sale| sale.open_entries = 9);
        assert_eq!(windows_at_once(&with_list), [3, 4]);
    }

    #[test]
    fn only_a_sale_with_a_challenge_hands_one_out_or_needs_its_proof() {
        let snapshot = with_rules(challenge());
        assert_eq!(challenge_work(&snapshot, BEFORE), Ok(5));
        assert_eq!(code(challenge_work(&snapshot, AFTER)), "ended");
        assert_eq!(code(challenge_work(&plain(), DURING)), "no_challenge");
        assert_eq!(required_proof(&plain(), Some("proof")), Ok(None));
        assert_eq!(required_proof(&snapshot, Some("proof")), Ok(Some("proof")));
        assert_eq!(code(required_proof(&snapshot, None)), "challenge_required");
    }
}
