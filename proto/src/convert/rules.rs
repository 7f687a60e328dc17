use seckill_domain::{self as domain, VariantId};

use super::mirror::mirror;
use crate::generated as proto;

impl From<domain::Rules> for proto::Rules {
    fn from(rules: domain::Rules) -> Self {
        Self {
            kind: proto::SaleKind::from(rules.kind).into(),
            packet_total: rules.packet_total,
            codes: rules.codes.map(proto::CodeSource::from).unwrap_or_default().into(),
            challenge_work: rules.challenge_work,
            waiting_room: rules.waiting_room.map(Into::into),
            waiting_list: rules.waiting_list,
            eligibility: rules.eligibility.map(Into::into),
            checkout: rules.checkout.map(Into::into),
            presale: rules.presale.map(Into::into),
            event: rules.event.map(Into::into),
            off_sale: rules.off_sale.into_iter().map(Into::into).collect(),
            call_off: rules.call_off.map(Into::into),
            has_markdown: rules.has_markdown,
            variant_label: rules.variant_label,
            has_captcha: rules.has_captcha,
            draws_from_beacon: rules.draws_from_beacon,
        }
    }
}

impl From<proto::Rules> for domain::Rules {
    fn from(rules: proto::Rules) -> Self {
        Self {
            kind: rules.kind().into(),
            packet_total: rules.packet_total,
            codes: rules.codes().try_into().ok(),
            challenge_work: rules.challenge_work,
            waiting_room: rules.waiting_room.map(Into::into),
            waiting_list: rules.waiting_list,
            eligibility: rules.eligibility.map(Into::into),
            checkout: rules.checkout.map(Into::into),
            presale: rules.presale.map(Into::into),
            event: rules.event.map(Into::into),
            off_sale: rules.off_sale.into_iter().map(Into::into).collect(),
            call_off: rules.call_off.map(Into::into),
            has_markdown: rules.has_markdown,
            variant_label: rules.variant_label,
            has_captcha: rules.has_captcha,
            draws_from_beacon: rules.draws_from_beacon,
        }
    }
}

mirror!(WaitingRoom { passes_per_sec, turn_secs });
mirror!(RequiredClaim { name, value });
mirror!(Eligibility { verified_email, account_before_ms, invited, max_lapses, one_per_mailbox } optional { claim });
mirror!(RulesEdit { challenge_work, waiting_list, has_markdown, variant_label, has_captcha } optional { waiting_room, eligibility, checkout, presale, event });
mirror!(Beacon { round, signature });
mirror!(Presale { starts_at_ms });
mirror!(EventDetails { starts_at_ms, ends_at_ms, venue });
mirror!(CallOff { at_ms, message, refunds_fulfilled });

impl From<domain::Raffle> for proto::Raffle {
    fn from(raffle: domain::Raffle) -> Self {
        let prize =
            |domain::Prize { variant_id, units }| proto::Prize { variant_id: variant_id.0, units };
        Self {
            seed_hash: raffle.seed_hash,
            seed: raffle.seed,
            closed_at_ms: raffle.closed_at_ms,
            prizes: raffle.prizes.into_iter().map(prize).collect(),
            placed: raffle.placed,
            entries_hash: raffle.entries_hash,
            drawn_at_ms: raffle.drawn_at_ms,
            beacon: raffle.beacon.map(Into::into),
        }
    }
}

impl From<proto::Raffle> for domain::Raffle {
    fn from(raffle: proto::Raffle) -> Self {
        let prize = |proto::Prize { variant_id, units }| domain::Prize {
            variant_id: VariantId(variant_id),
            units,
        };
        Self {
            seed_hash: raffle.seed_hash,
            seed: raffle.seed,
            closed_at_ms: raffle.closed_at_ms,
            prizes: raffle.prizes.into_iter().map(prize).collect(),
            placed: raffle.placed,
            entries_hash: raffle.entries_hash,
            drawn_at_ms: raffle.drawn_at_ms,
            beacon: raffle.beacon.map(Into::into),
        }
    }
}
