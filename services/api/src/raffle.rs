//! A raffle's public record.

use seckill_domain::{Entry, Prize, Raffle, beacon};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::scalars::{Id, Time};

/// All but `seed_hash` and `beacon` come with the draw.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Raffle)]
pub struct RaffleView {
    /// SHA-256 of the seed, fixed when the sale was made.
    pub seed_hash: String,
    pub drawn_at: Option<Time>,
    pub seed: Option<String>,
    /// SHA-256 of the list of tickets. With a beacon it comes at the end, before the round.
    pub entries_hash: Option<String>,
    /// How many tickets took part.
    pub tickets: Option<i64>,
    /// The units that were drawn for.
    pub prizes: Option<Vec<PrizeView>>,
    /// If it is drawn from drand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub beacon: Option<BeaconView>,
}

/// The first round of drand's quicknet that is at least a minute after the raffle's end.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Beacon)]
pub struct BeaconView {
    /// The chain's hash.
    pub chain: String,
    pub round: u64,
    pub published_at: Time,
    /// Null until it has been fetched and checked.
    pub signature: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Prize)]
pub struct PrizeView {
    pub variant_id: Id,
    pub units: i64,
}

impl RaffleView {
    pub fn new(raffle: &Raffle, ends_at_ms: i64) -> Self {
        let beacon = raffle.beacon.as_ref().map(|it| {
            let round = if it.round > 0 { it.round } else { beacon::round_after(ends_at_ms) };
            BeaconView {
                chain: beacon::CHAIN_HASH.into(),
                round,
                published_at: Time(
                    beacon::published_at_ms(round).min(seckill_domain::limits::LAST_TIME_MS),
                ),
                signature: Some(it.signature.clone()).filter(|text| !text.is_empty()),
            }
        });
        let drawn = raffle.drawn_at_ms.map(|_| raffle);
        let prize =
            |prize: &Prize| PrizeView { variant_id: prize.variant_id.into(), units: prize.units };
        Self {
            seed_hash: raffle.seed_hash.clone(),
            drawn_at: raffle.drawn_at_ms.map(Time),
            seed: drawn.map(|raffle| raffle.seed.clone()),
            entries_hash: Some(raffle.entries_hash.clone()).filter(|hash| !hash.is_empty()),
            beacon,
            tickets: drawn.map(|raffle| raffle.placed),
            prizes: drawn.map(|raffle| raffle.prizes.iter().map(prize).collect()),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Ticket)]
pub struct TicketView {
    /// Only its entrant and the operators know whose it is.
    pub ticket: Id,
    pub variant_id: Id,
    pub quantity: i64,
    /// Units that the draw gave it.
    pub won: i64,
}

impl From<Entry> for TicketView {
    fn from(entry: Entry) -> Self {
        Self {
            ticket: entry.ticket.into(),
            variant_id: entry.reservation.variant_id.into(),
            quantity: entry.reservation.quantity,
            won: entry.won,
        }
    }
}
