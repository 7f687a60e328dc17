//! A raffle's public record.

use seckill_domain::{Entry, Prize, Raffle};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::scalars::{Id, Time};

/// All but `seed_hash` come with the draw.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Raffle)]
pub struct RaffleView {
    /// SHA-256 of the seed, fixed when the sale was made.
    pub seed_hash: String,
    pub drawn_at: Option<Time>,
    pub seed: Option<String>,
    /// SHA-256 of the list of tickets.
    pub entries_hash: Option<String>,
    /// How many tickets took part.
    pub tickets: Option<i64>,
    /// The units that were drawn for.
    pub prizes: Option<Vec<PrizeView>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Prize)]
pub struct PrizeView {
    pub variant_id: Id,
    pub units: i64,
}

impl From<&Raffle> for RaffleView {
    fn from(raffle: &Raffle) -> Self {
        let drawn = raffle.drawn_at_ms.map(|_| raffle);
        let prize =
            |prize: &Prize| PrizeView { variant_id: prize.variant_id.into(), units: prize.units };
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
